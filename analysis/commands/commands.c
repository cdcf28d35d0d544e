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
    &workload_command,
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

static weft_status run_opening(weft_request *call, weft_error *error)
{
    if (option_text(call, "output"))
        return weft_fail(error, WEFT_INVALID,
                         "opening a network writes no file" REMEDY "export it afterwards");
    return open_network(call, 0, &call->opened, error);
}

static const struct command opening = {
    .name = WEFT_OPEN_NETWORK,
    .arguments = "NET",
    .least_arguments = 1,
    .example = "'mesh(8, 8)'",
    .options = {network_options, bandwidth_options},
    .run = run_opening,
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

static weft_status find_command(const char *name, const struct command **command, weft_error *error)
{
    size_t index;
    *command = &opening;
    if (g_strcmp0(name, opening.name) == 0)
        return WEFT_OK;
    TRY(info_find(command_name, "command", name, &index, error));
    *command = commands[index];
    return WEFT_OK;
}

weft_status weft_request_create(const char *command, weft_request **request, weft_error *error)
{
    const struct command *found;
    *request = NULL;
    TRY(find_command(command, &found, error));
    *request = request_create(found);
    return WEFT_OK;
}

weft_option weft_option_info(const char *command, size_t index)
{
    const struct command *found = &(struct command){.options = {common_options}};
    if (command && find_command(command, &found, NULL) != WEFT_OK)
        return (weft_option){0};
    const struct option *o = command_option(found, index);
    return o ? (weft_option){o->name, o->type, o->placeholder, o->help, o->choices, o->letter}
             : (weft_option){0};
}
