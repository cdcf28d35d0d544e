/* A user's program, with the public API alone: caller COMMAND [ARGUMENT | --FLAG | --NAME=VALUE]...
 * prints the command's data, or else its report as JSON, and exits with the answer. With no words,
 * it lists the commands. */
#include <stdlib.h>
#include <string.h>
#include <weft/commands.h>

static weft_status add_word(weft_request *request, char *word, weft_error *error)
{
    if (strncmp(word, "--", 2) != 0) {
        weft_request_add_argument(request, word);
        return WEFT_OK;
    }
    char *value = strchr(word, '=');
    if (value)
        *value++ = '\0';
    return weft_request_set(request, word + 2, value, error);
}

int main(int count, char **words)
{
    if (count < 2) {
        for (size_t i = 0; weft_command_info(i).name; i++)
            puts(weft_command_info(i).name);
        return 0;
    }
    weft_request *request;
    weft_error error;
    weft_outcome outcome = {0};
    weft_status status = weft_request_create(words[1], &request, &error);
    for (int i = 2; i < count && status == WEFT_OK; i++)
        status = add_word(request, words[i], &error);
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    if (status == WEFT_OK) {
        weft_request_redirect(request, stream);
        status = weft_request_run(request, NULL, &outcome, &error);
    }
    fclose(stream);
    if (!fwrite(data, 1, size, stdout))
        weft_report_write(outcome.report, "json", stdout, NULL);
    if (status != WEFT_OK)
        fprintf(stderr, "%s\n", error.message);
    free(data);
    weft_report_destroy(outcome.report);
    weft_request_destroy(request);
    return (int)(status == WEFT_OK ? outcome.answer : status);
}
