/* Who does a command's tasks: threads in `weft`, and the other ranks in `weft-mpi`. */
#ifndef WEFT_CLI_WORKERS_H
#define WEFT_CLI_WORKERS_H

#include <weft/commands.h>

/** main() calls this first. True in the process that is to run the command. Any other does tasks
 * for the command line until that one has left, and then gets false. */
bool workers_join(char **words);
void workers_attach(weft_request *request);
void workers_leave(void);

#endif
