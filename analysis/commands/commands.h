/* The commands, in the order in which help lists them. Each is defined in commands/. */
#ifndef WEFT_ANALYSIS_COMMANDS_COMMANDS_H
#define WEFT_ANALYSIS_COMMANDS_COMMANDS_H

#include "analysis/request/request.h"

extern const struct command build_command;
extern const struct command list_command;
extern const struct command analyze_command;
extern const struct command compare_command;
extern const struct command catalogue_command;
extern const struct command route_command;
extern const struct command path_command;
extern const struct command plot_command;
extern const struct command verify_command;
extern const struct command diff_command;
extern const struct command multicast_command;
extern const struct command collective_command;
extern const struct command workload_command;
extern const struct command simulate_command;
extern const struct command plan_command;
extern const struct command sweep_command;
extern const struct command gates_command;
extern const struct command calibrate_command;
extern const struct command rtl_command;
extern const struct command draw_command;
extern const struct command explore_command;
extern const struct command export_command;

#endif
