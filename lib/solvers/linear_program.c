#include "solvers/linear_program.h"

#include "base/error.h"
#include "base/search.h"

#include <glpk.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

/** In GLPK's form, which counts from 1. */
struct glpk_matrix {
    int count;
    int *rows, *columns;
    double *factors;
};

struct glpk_run {
    const linear_program *program;
    struct glpk_matrix matrix;
    struct linear_search *search;
    uint64_t branches;
    jmp_buf on_error;
    char message[256];
};

void linear_clear(linear_program *program)
{
    g_free(program->columns.items);
    g_free(program->rows.items);
    g_free(program->terms.items);
    *program = (linear_program){0};
}

uint32_t linear_add_column(linear_program *program, struct linear_column column)
{
    program->failed |= !vector_push(&program->columns, column);
    return program->columns.count - 1;
}

uint32_t linear_add_row(linear_program *program, double least, double most)
{
    program->failed |= !vector_push(&program->rows, (struct linear_row){least, most});
    return program->rows.count - 1;
}

void linear_add_term(linear_program *program, uint32_t row, uint32_t column, double factor)
{
    program->failed |= !vector_push(&program->terms, (struct linear_term){row, column, factor});
}

static int compare_terms(const void *left, const void *right)
{
    const struct linear_term *a = left, *b = right;
    ORDER_BY(a->row, b->row);
    return THREE_WAY(a->column, b->column);
}

/* GLPK aborts on two entries for one place. */
static void merge_terms(linear_program *program, struct glpk_matrix *matrix)
{
    struct linear_term *terms = program->terms.items;
    if (program->terms.count)
        qsort(terms, program->terms.count, sizeof *terms, compare_terms);
    for (size_t i = 0; i < program->terms.count; i++) {
        matrix->count += i == 0 || compare_terms(&terms[i - 1], &terms[i]) != 0;
        matrix->rows[matrix->count] = (int)terms[i].row + 1;
        matrix->columns[matrix->count] = (int)terms[i].column + 1;
        matrix->factors[matrix->count] += terms[i].factor;
    }
}

static int bound_type(double least, double most)
{
    if (isinf(least))
        return isinf(most) ? GLP_FR : GLP_UP;
    if (isinf(most))
        return GLP_LO;
    return least == most ? GLP_FX : GLP_DB;
}

static glp_prob *load_problem(const linear_program *program, const struct glpk_matrix *matrix)
{
    glp_prob *problem = glp_create_prob();
    for (size_t i = 0; i < program->rows.count; i++) {
        const struct linear_row *row = &program->rows.items[i];
        glp_set_row_bnds(problem, glp_add_rows(problem, 1), bound_type(row->least, row->most),
                         row->least, row->most);
    }
    for (size_t i = 0; i < program->columns.count; i++) {
        const struct linear_column *column = &program->columns.items[i];
        int number = glp_add_cols(problem, 1);
        glp_set_col_bnds(problem, number, bound_type(column->least, column->most), column->least,
                         column->most);
        glp_set_col_kind(problem, number, column->integer ? GLP_IV : GLP_CV);
        glp_set_obj_coef(problem, number, column->cost);
    }
    glp_load_matrix(problem, matrix->count, matrix->rows, matrix->columns, matrix->factors);
    return problem;
}

/* GLPK prints why it fails, so the first thing that it says is kept. */
static int on_output(void *data, const char *text)
{
    struct glpk_run *solver = data;
    if (!solver->message[0])
        g_strlcpy(solver->message, text, sizeof solver->message);
    return 1;
}

static void on_error(void *data)
{
    longjmp(((struct glpk_run *)data)->on_error, 1);
}

static void on_event(glp_tree *tree, void *data)
{
    struct glpk_run *solver = data;
    if (glp_ios_reason(tree) != GLP_ISELECT)
        return;
    uint64_t steps = (uint64_t)glp_get_it_cnt(glp_ios_get_prob(tree)) + ++solver->branches;
    if (!solver->search->may_continue(solver->search->data, steps))
        glp_ios_terminate(tree);
}

static void branch_and_bound(struct glpk_run *solver, glp_prob *problem)
{
    struct linear_search *search = solver->search;
    glp_smcp simplex;
    glp_init_smcp(&simplex);
    simplex.msg_lev = GLP_MSG_OFF;
    if (glp_simplex(problem, &simplex) != 0)
        return;
    if (glp_get_status(problem) != GLP_OPT) {
        search->complete = glp_get_status(problem) == GLP_NOFEAS;
        return;
    }
    glp_iocp branching;
    glp_init_iocp(&branching);
    branching.msg_lev = GLP_MSG_OFF;
    branching.cb_func = on_event;
    branching.cb_info = solver;
    branching.br_tech = GLP_BR_FFV;
    branching.bt_tech = GLP_BT_DFS;
    bool ended = glp_intopt(problem, &branching) == 0;
    int status = glp_mip_status(problem);
    search->complete = ended && (status == GLP_OPT || status == GLP_NOFEAS);
    search->found = status == GLP_OPT || status == GLP_FEAS;
    for (size_t i = 0; search->found && i < solver->program->columns.count; i++)
        search->values[i] = glp_mip_col_val(problem, (int)i + 1);
}

/* The simplex method has no callback, so it is stopped and resumed. */
static int run_simplex(const struct linear_search *search, glp_prob *problem,
                       int (*method)(glp_prob *, const glp_smcp *), int stride)
{
    glp_smcp simplex;
    glp_init_smcp(&simplex);
    simplex.msg_lev = GLP_MSG_OFF;
    simplex.meth = GLP_DUALP;
    simplex.it_lim = stride;
    int code = GLP_EITLIM;
    while (code == GLP_EITLIM && search->may_continue(search->data, glp_get_it_cnt(problem)))
        code = method(problem, &simplex);
    return code;
}

static void solve_with_prices(struct glpk_run *solver, glp_prob *problem)
{
    struct linear_search *search = solver->search;
    if (search->rational)
        glp_scale_prob(problem, GLP_SF_AUTO);
    int code = run_simplex(search, problem, glp_simplex, 500);
    if (search->rational)
        code = run_simplex(search, problem, glp_exact, 20);
    search->found = code == 0 && glp_get_status(problem) == GLP_OPT;
    search->complete = search->found || (code == 0 && glp_get_status(problem) == GLP_NOFEAS);
    for (size_t i = 0; search->found && i < solver->program->columns.count; i++)
        search->values[i] = glp_get_col_prim(problem, (int)i + 1);
    for (size_t i = 0; search->found && i < solver->program->rows.count; i++)
        search->prices[i] = glp_get_row_dual(problem, (int)i + 1);
}

/* GLPK's state belongs to the thread. It is freed unless the caller was using GLPK already; after
 * an error it must be freed in any case. */
static bool solve_guarded(struct glpk_run *solver)
{
    if (setjmp(solver->on_error)) {
        glp_free_env();
        return false;
    }
    /* 0 is a new state and 1 the caller's. Without either, any other call would abort. */
    int state = glp_init_env();
    if (state > 1) {
        g_strlcpy(solver->message, "out of memory", sizeof solver->message);
        return false;
    }
    glp_term_hook(on_output, solver);
    glp_error_hook(on_error, solver);
    glp_prob *problem = load_problem(solver->program, &solver->matrix);
    if (solver->search->prices)
        solve_with_prices(solver, problem);
    else
        branch_and_bound(solver, problem);
    glp_delete_prob(problem);
    glp_term_hook(NULL, NULL);
    glp_error_hook(NULL, NULL);
    if (state == 0)
        glp_free_env();
    return true;
}

weft_status linear_minimise(linear_program *program, struct linear_search *search,
                            weft_error *error)
{
    g_auto(pool) memory = {0};
    struct glpk_run solver = {
        .program = program,
        .search = search,
        .matrix.rows = pool_new(&memory, int, program->terms.count + 1),
        .matrix.columns = pool_new(&memory, int, program->terms.count + 1),
        .matrix.factors = pool_new(&memory, double, program->terms.count + 1),
    };
    if (program->failed || memory.failed)
        return weft_out_of_memory(error);
    merge_terms(program, &solver.matrix);
    search->complete = search->found = false;
    if (!solve_guarded(&solver))
        return weft_fail(error, WEFT_SYSTEM, "GLPK failed: %s", g_strchomp(solver.message));
    return WEFT_OK;
}
