#include "analysis/commands/commands.h"

#include "base/lookup.h"

static const struct command *const commands[] = {
    /* clang-format off */
    &build_command,
    &list_command,
    &analyze_command,
    &compare_command,
    &explore_command,
    &catalogue_command,
    &route_command,
    &path_command,
    &verify_command,
    &diff_command,
    &multicast_command,
    &collective_command,
    &simulate_command,
    &plan_command,
    &sweep_command,
    &gates_command,
    &calibrate_command,
    &rtl_command,
    &draw_command,
    &plot_command,
    &export_command,
    /* clang-format on */
};

weft_command weft_command_info(size_t index)
{
    if (index >= G_N_ELEMENTS(commands))
        return (weft_command){0};
    const struct command *c = commands[index];
    return (weft_command){c->name, c->arguments, c->summary, c->example, c->result};
}

static weft_info command_name(size_t index)
{
    return (weft_info){weft_command_info(index).name};
}

weft_status weft_request_create(const char *command, weft_request **request, weft_error *error)
{
    size_t index;
    *request = NULL;
    TRY(info_find(command_name, "command", command, &index, error));
    *request = request_create(commands[index]);
    return WEFT_OK;
}

weft_option weft_option_info(const char *command, size_t index)
{
    const struct command common = {.options = {common_options}};
    size_t place;
    if (command && info_find(command_name, "command", command, &place, NULL) != WEFT_OK)
        return (weft_option){0};
    const struct option *o = command_option(command ? commands[place] : &common, index);
    return o ? (weft_option){o->name, o->type, o->placeholder, o->help, o->choices, o->letter}
             : (weft_option){0};
}
