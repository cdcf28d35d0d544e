/* Adjacency lists and budgets of effort. */
#include "base/adjacency.h"
#include "base/effort.h"
#include "base/random.h"

static void test_adjacency(void)
{
    struct random random = {1};
    for (uint32_t count = 0; count < 200; count += 7) {
        uint32_t list_of[200], list_count = 1 + count % 23;
        for (uint32_t i = 0; i < count; i++)
            list_of[i] = random_next(&random) % list_count;
        g_auto(pool) memory = {0};
        ADJACENCY(double) lists;
        BUILD_ADJACENCY (&lists, list_count, &memory) {
            for (uint32_t i = 0; i < count; i++)
                adjacency_add(&lists, list_of[i], i + 0.5);
        }
        g_assert_false(memory.failed);
        g_assert_cmpuint(lists.first[list_count], ==, count);
        for (uint32_t list = 0; list < list_count; list++) {
            uint32_t i = 0, found = 0;
            FOR_EACH_ADJACENT (item, &lists, list) {
                while (i < count && list_of[i] != list)
                    i++;
                g_assert_cmpfloat(*item, ==, i++ + 0.5);
                found++;
            }
            g_assert_cmpuint(adjacency_count(&lists, list), ==, found);
        }
    }
}

static bool stop_past_half(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *stage, double done)
{
    return done <= 0.5;
}

static void test_effort(void)
{
    struct effort counted = {.budget = 10};
    g_assert_true(effort_spend(&counted, 6));
    g_assert_false(effort_spend(&counted, 5));
    g_assert_true(effort_spend(&counted, 4));
    g_assert_false(effort_spend(&counted, 1));

    weft_context context = {.progress = stop_past_half};
    struct effort watched = {.context = &context, .budget = 10};
    g_assert_true(effort_spend(&watched, 5));
    g_assert_false(effort_spend(&watched, 1));
    g_assert_false(effort_continues(&watched, 0));
    g_assert_true(watched.interrupted);

    context = (weft_context){.time_limit = 1e6};
    struct effort timed = effort_start(&context, "first");
    effort_next_stage(&timed, "second", 10, 0.5);
    g_assert_true(effort_spend(&timed, 1000));
    timed.start_time -= 6e5 * G_USEC_PER_SEC;
    g_assert_false(effort_spend(&timed, 0));
    effort_next_stage(&timed, "third", 10, 1);
    g_assert_true(effort_spend(&timed, 0));
    g_assert_false(timed.interrupted);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/containers/adjacency", test_adjacency);
    g_test_add_func("/containers/effort", test_effort);
    return g_test_run();
}
