#include "network/marks.h"

static void marks_clear(void *data)
{
    pool_clear(&((struct vertex_marks *)data)->memory);
}

struct vertex_marks *network_add_marks(weft_network *network)
{
    if (!network->marks.data)
        network->marks =
            (struct attachment){g_atomic_rc_box_new0(struct vertex_marks), marks_clear};
    return network->marks.data;
}
