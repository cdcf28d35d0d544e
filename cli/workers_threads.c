/* `weft` is one process, and leaves its tasks to the library's threads. */
#include "workers.h"

bool workers_join(char **words)
{
    (void)words;
    return true;
}

void workers_attach(weft_request *request)
{
    (void)request;
}

void workers_leave(void)
{
}
