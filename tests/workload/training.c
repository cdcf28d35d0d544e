/* The training step, against the closed forms of Megatron-LM's analysis. */
#include "tests/workload/jobs.h"

#include "workload/jobs/training.h"

#define NETWORK "torus(8, 8)"

/** The buffers of one kind that each rank takes part in; a message counts at its sender. */
static double *bytes_by_rank(const struct job *job, enum parallelism kind)
{
    double *bytes = g_new0(double, job->ranks);
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        if (task->parallelism == kind && task->kind == TASK_MESSAGE)
            bytes[task->source] += task->bytes;
        if (task->parallelism != kind || task->kind != TASK_COLLECTIVE)
            continue;
        FOR_EACH_ADJACENT (rank, &job->groups, task->group)
            bytes[*rank] += task->bytes * task->repeats;
    }
    return bytes;
}

/* Members differ in one coordinate only. */
static void assert_shapes(const struct job *job, uint32_t t, uint32_t d, uint32_t e)
{
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        if (task->kind == TASK_MESSAGE)
            g_assert_cmpuint(abs((int)task->source - (int)task->destination), ==, (uint64_t)t * d);
        if (task->kind != TASK_COLLECTIVE)
            continue;
        const uint32_t *ranks = job->groups.items + job->groups.first[task->group];
        uint32_t count = adjacency_count(&job->groups, task->group), stride = ranks[1] - ranks[0];
        g_assert_cmpuint(task->operation, ==,
                         task->parallelism == PARALLEL_EXPERT ? ALLTOALL : ALLREDUCE);
        if (task->parallelism == PARALLEL_TENSOR)
            g_assert_true(count == t && stride == 1);
        else if (task->parallelism == PARALLEL_EXPERT)
            g_assert_true(count == e && stride == t);
        else
            g_assert_true((count == d && stride == t) || (count == d / e && stride == t * e));
        g_assert_cmpuint(ranks[0] / (count * stride), ==, ranks[count - 1] / (count * stride));
    }
}

static void assert_bytes(uint32_t t, uint32_t p, uint32_t d, uint32_t e)
{
    const double layers = 12, hidden = 64, sequence = 10, size = 3, m = 5, experts = 8, top_k = 2;
    g_autofree char *call = g_strdup_printf(
        "training(tensor = %u, pipeline = %u, data = %u, expert = %u, model = \"gpt3-175b\", "
        "layers = 12, hidden = 64, sequence = 10, microbatch_size = 3, microbatches = 5, "
        "experts = 8, vocabulary = 100, gradient_bytes = 4)",
        t, p, d, e);
    g_auto(opened) result = open_jobs(NETWORK, NULL, WORDS(call));
    const struct job *job = result.jobs;
    g_assert_cmpuint(job->ranks, ==, (uint64_t)t * p * d);
    assert_shapes(job, t, d, e);
    g_autofree double *tensor = bytes_by_rank(job, PARALLEL_TENSOR);
    g_autofree double *pipeline = bytes_by_rank(job, PARALLEL_PIPELINE);
    g_autofree double *data = bytes_by_rank(job, PARALLEL_DATA);
    g_autofree double *expert = bytes_by_rank(job, PARALLEL_EXPERT);
    double activations = 2 * size * sequence * hidden;
    double shared = 4 * layers * hidden * hidden + 100 * hidden;
    double own_experts = 8 * layers * hidden * hidden * experts / e;
    for (uint32_t r = 0; r < job->ranks; r++) {
        uint32_t stage = r / (t * d);
        assert_near(tensor[r], (t > 1) * 4 * m * layers / p * activations);
        assert_near(pipeline[r], ((stage > 0) + (stage < p - 1)) * m * activations / t);
        assert_near(expert[r], (e > 1) * 4 * m * layers / p * top_k * activations / t);
        assert_near(data[r], 4 * ((d > 1) * shared + (d > e) * own_experts) / t / p);
    }
}

static void test_bytes(void)
{
    assert_bytes(2, 3, 8, 4);
    assert_bytes(3, 2, 4, 4);
    assert_bytes(1, 4, 6, 2);
    assert_bytes(4, 1, 3, 1);
    assert_bytes(2, 12, 1, 1);
}

static double only_computing(const struct task *task)
{
    return task->seconds;
}

/* The bubble of a pipeline is (p - 1) / m of the computation. */
static void test_bubble(void)
{
    for (int p = 1; p <= 4; p++) {
        for (int m = 1; m <= 6; m++) {
            g_autofree char *call = g_strdup_printf(
                "training(tensor = 2, data = 2, pipeline = %d, microbatches = %d, compute = 3 s)",
                p, m);
            g_auto(opened) result = open_jobs(NETWORK, NULL, WORDS(call));
            assert_near(longest_path(result.jobs, only_computing), 3 * (1 + (p - 1.0) / m));
        }
    }
}

/* With one rank a stage, a pass is a task, and a backward one takes twice as long. */
static void test_order_of_passes(void)
{
    g_auto(opened) result = open_jobs(
        NETWORK, NULL, WORDS("training(pipeline = 3, data = 1, microbatches = 4, compute = 12 s)"));
    char orders[3][9] = {0};
    for (uint32_t t = 0; t < result.jobs->task_count; t++) {
        const struct task *task = &result.jobs->tasks[t];
        if (task->kind == TASK_COMPUTE)
            g_strlcat(orders[task->source], task->seconds < 1.5 ? "F" : "B", sizeof *orders);
    }
    g_assert_cmpstr(orders[0], ==, "FFFBFBBB");
    g_assert_cmpstr(orders[1], ==, "FFBFBFBB");
    g_assert_cmpstr(orders[2], ==, "FBFBFBFB");
}

static double at_a_gigabyte_a_second(const struct task *task)
{
    return task->seconds + task->bytes * task->repeats / 1e9;
}

static void test_overlap(void)
{
    const struct {
        const char *arguments;
        double seconds;
    } cases[] = {
        {"compute = 6 s, overlap = false", 6 + 2},
        {"compute = 6 s", 6 + 2.0 / 4}, /* only the last bucket shows */
        {"compute = 6 s, buckets = 8", 6 + 2.0 / 8},
        {"compute = 1.5 s", 0.5 + 1.0 / 4 + 2}, /* all follow the first bucket's layers */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *call = g_strdup_printf(
            "training(data = 4, microbatches = 1, parameters = 1e9, %s)", cases[i].arguments);
        g_auto(opened) result = open_jobs(NETWORK, NULL, WORDS(call));
        assert_near(longest_path(result.jobs, at_a_gigabyte_a_second), cases[i].seconds);
    }
}

/* The sizes add up to the totals that the models are known by. */
static void test_models(void)
{
    const double billions[] = {175, 8.03, 70.6, 405, 46.7};
    const char *page = file_text(source_path("docs/reference/jobs.md"));
    for (size_t i = 0; i < G_N_ELEMENTS(billions); i++) {
        struct training step = {.model = transformer_info(i).name};
        assert_ok(training_complete(&step, 1, &error));
        g_assert_cmpfloat_with_epsilon(step.parameters / 1e9 / billions[i], 1, 0.003);
        const struct transformer *s = &step.sizes;
        g_autofree char *row =
            g_strdup_printf("| `%s` | %u | %u | %u | %u | %u | %u | %u | %u | %u |", step.model,
                            s->layers, s->hidden, s->sequence, s->feed_forward, s->matrices,
                            s->key_width, s->vocabulary, s->embeddings, s->experts);
        assert_contains(page, row);
    }
    g_assert_null(transformer_info(G_N_ELEMENTS(billions)).name);
}

static void test_omitted_degrees(void)
{
    const char *const cases[][2] = {
        {"training", "tensor 8, pipeline 4, data 2, expert 1; 8 microbatches; gpt3-175b"},
        {"training(ranks = 12)", "tensor 4, pipeline 1, data 3,"},
        {"training(tensor = 4)", "tensor 4, pipeline 1, data 16,"},
        {"training(pipeline = 12)", "tensor 1, pipeline 12, data 5, expert 1; 12 microbatches"},
        {"training(data = 4)", "tensor 1, pipeline 1, data 4,"},
        {"training(data = 4, ranks = 32)", "tensor 8, pipeline 1, data 4,"},
        {"training(data = 4, tensor = 2, ranks = 32)", "tensor 2, pipeline 4, data 4,"},
        {"training(expert = 8)", "tensor 8, pipeline 1, data 8, expert 8; 8 microbatches; mixtral"},
        {"training(tensor = 2, expert = 12)", "tensor 2, pipeline 1, data 24, expert 12;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(opened) result = open_jobs(NETWORK, NULL, WORDS(cases[i][0]));
        assert_contains(result.jobs->sizes, cases[i][1]);
    }
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/training/bytes", test_bytes);
    g_test_add_func("/training/bubble", test_bubble);
    g_test_add_func("/training/order-of-passes", test_order_of_passes);
    g_test_add_func("/training/overlap", test_overlap);
    g_test_add_func("/training/models", test_models);
    g_test_add_func("/training/omitted-degrees", test_omitted_degrees);
    return g_test_run();
}
