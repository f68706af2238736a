/*
 * The routines of BLAS and LAPACK that ND4J calls from Java, each for float ('s') and double ('d').
 *
 * A signature lists the arguments that travel in integer registers. Alpha, beta and floating-point
 * results do not, and a probe cannot see them.
 *
 *   *           it takes such arguments too, or others that are not recorded
 *   name        an int or a flag, kept as an argument of the op
 *   _           one that is not kept
 *   <[n]        a vector that is read, followed by its step; '>' is written, and '=' both
 *   <[m,n]      a matrix, followed by its leading dimension
 *   <[m,n]^t    a matrix that the flag t says to use transposed
 *   >[m,n]?j    a matrix that is written only if the letter j is 'A' or 'S'
 *   <(n)        a vector with no step; <(n)i holds ints, and <(n)p is a packed triangle of order n
 *   <{n}        a band matrix: n rows of its leading dimension, whatever the order
 *
 * A length is a name, a number, m&n for the smaller, or flag=VALUE?m:n.
 */
#include "nd4j/entries.h"

#define PLAIN(flag, a, b) #flag "=111?" #a ":" #b /* not transposed */
#define LEFT(a, b) "side=141?" #a ":" #b
#define ALL(log_set, a) #log_set "=65?" #a ":m&n" /* 'A' */
#define SIDE_MATRIX "<[" LEFT(m, n) "," LEFT(m, n) "]"
#define PRODUCT_VECTORS "<[" PLAIN(trans, n, m) "] =[" PLAIN(trans, m, n) "]"

static const struct {
    const char *name, *signature;
} routines[] = {
    {"cblas_?asum", "n <[n]"},
    {"cblas_?nrm2", "n <[n]"},
    {"cblas_i?amax", "n <[n]"},
    {"cblas_?dot", "n <[n] <[n]"},
    {"cblas_dsdot", "n <[n] <[n]"},
    {"cblas_sdsdot", "* n <[n] <[n]"},
    {"cblas_?axpy", "* n <[n] =[n]"},
    {"cblas_?copy", "n <[n] >[n]"},
    {"cblas_?scal", "* n =[n]"},
    {"cblas_?swap", "n =[n] =[n]"},
    {"cblas_?rot", "* n =[n] =[n]"},
    {"cblas_?rotm", "n =[n] =[n] <(5)"},
    {"cblas_?rotg", "=(1) =(1) >(1) >(1)"},
    {"cblas_?rotmg", "* =(1) =(1) =(1) >(5)"},

    {"cblas_?gemv", "* order trans m n <[m,n] " PRODUCT_VECTORS},
    {"cblas_?gbmv", "* order trans m n kl ku <{order=102?n:m} " PRODUCT_VECTORS},
    {"cblas_?ger", "* order m n <[m] <[n] =[m,n]"},
    {"cblas_?symv", "* order uplo n <[n,n] <[n] =[n]"},
    {"cblas_?sbmv", "* order uplo n k <{n} <[n] =[n]"},
    {"cblas_?spmv", "* order uplo n <(n)p <[n] =[n]"},
    {"cblas_?syr", "* order uplo n <[n] =[n,n]"},
    {"cblas_?spr", "* order uplo n <[n] =(n)p"},
    {"cblas_?syr2", "* order uplo n <[n] <[n] =[n,n]"},
    {"cblas_?spr2", "* order uplo n <[n] <[n] =(n)p"},
    {"cblas_?trmv", "order uplo trans diag n <[n,n] =[n]"},
    {"cblas_?trsv", "order uplo trans diag n <[n,n] =[n]"},
    {"cblas_?tbmv", "order uplo trans diag n k <{n} =[n]"},
    {"cblas_?tbsv", "order uplo trans diag n k <{n} =[n]"},
    {"cblas_?tpmv", "order uplo trans diag n <(n)p =[n]"},
    {"cblas_?tpsv", "order uplo trans diag n <(n)p =[n]"},

    {"cblas_?gemm", "* order transa transb m n k <[m,k]^transa <[k,n]^transb =[m,n]"},
    {"cblas_?symm", "* order side uplo m n " SIDE_MATRIX " <[m,n] =[m,n]"},
    {"cblas_?syrk", "* order uplo trans n k <[n,k]^trans =[n,n]"},
    {"cblas_?syr2k", "* order uplo trans n k <[n,k]^trans <[n,k]^trans =[n,n]"},
    {"cblas_?trmm", "* order side uplo trans diag m n " SIDE_MATRIX " =[m,n]"},
    {"cblas_?trsm", "* order side uplo trans diag m n " SIDE_MATRIX " =[m,n]"},

    {"LAPACKE_?getrf", "order m n =[m,n] >(m&n)i"},
    {"LAPACKE_?geqrf", "order m n =[m,n] >(m&n)"},
    {"LAPACKE_?orgqr", "order m n k =[m,n] <(k)"},
    {"LAPACKE_?potrf", "order uplo n =[n,n]"},
    {"LAPACKE_?gesvd",
     "order jobu jobvt m n =[m,n] >(m&n) >[m," ALL(jobu, m) "]?jobu >[" ALL(jobvt, n) ",n]?jobvt"},
    {"LAPACKE_?syev", "order jobz uplo n =[n,n] >(n)"},
    /* ND4J calls this one only to ask how much room the real one needs. */
    {"LAPACKE_?syev_work", "* order jobz uplo n =[n,n] _ _ lwork"},
};

static unsigned position_of(const struct entry *entry, const char *name)
{
    for (size_t i = 0; i < MAX_ENTRY_SCALARS; i++)
        if (g_strcmp0(entry->scalars[i].name, name) == 0)
            return entry->scalars[i].position;
    return NO_POSITION;
}

static struct extent read_extent(const struct entry *entry, const char *text)
{
    struct extent extent = {.fixed = g_ascii_strtoull(text, NULL, 10), .when = NO_POSITION};
    g_auto(GStrv) words = g_strsplit_set(text, "=?:&", -1);
    char **rest = words;
    if (strchr(text, '?')) {
        extent.when = position_of(entry, *rest++);
        extent.equals = g_ascii_strtoull(*rest++, NULL, 10);
        extent.then = position_of(entry, *rest++);
    }
    extent.a = position_of(entry, rest[0]);
    extent.b = position_of(entry, rest[1] ?: rest[0]);
    return extent;
}

static struct operand_spec read_operand(const struct entry *entry, const char *word,
                                        unsigned *position, uint32_t flags)
{
    size_t inside = strcspn(word + 2, "])}");
    g_autofree char *lengths = g_strndup(word + 2, inside);
    char *columns = lengths;
    const char *rows = strsep(&columns, ","), *suffix = word + 2 + inside + 1;
    struct operand_spec operand = {
        .form = columns || word[1] == '{' ? FORM_MATRIX : FORM_VECTOR,
        .use = (word[0] == '>' ? 0 : USE_INPUT) | (word[0] == '<' ? 0 : USE_OUTPUT),
        .data = (*position)++,
        .flags = *suffix == 'i' ? ARRAY_INT32 : flags,
        .order = columns ? position_of(entry, "order") : NO_POSITION,
        .transposed = *suffix == '^' ? position_of(entry, suffix + 1) : NO_POSITION,
        .log_set = *suffix == '?' ? position_of(entry, suffix + 1) : NO_POSITION,
        .rows = read_extent(entry, rows),
    };
    operand.other = word[1] == '(' ? NO_POSITION : (*position)++;
    operand.rows.triangle = *suffix == 'p';
    operand.columns =
        columns ? read_extent(entry, columns)
                : (struct extent){.when = NO_POSITION, .a = operand.other, .b = operand.other};
    return operand;
}

static void add_routine(GArray *entries, const char *name, const char *signature, uint32_t flags)
{
    bool lapack = g_str_has_prefix(name, "LAPACKE_");
    struct entry entry = {g_intern_string(name),
                          CONVENTION_BLAS,
                          {ENTRY_BLAS, .returns_status = lapack},
                          .optional = true};
    struct operand_spec *operand = entry.spec.operands;
    struct scalar_spec *scalar = entry.scalars;
    unsigned position = 0;
    g_auto(GStrv) words = g_strsplit(signature, " ", -1);
    for (char **word = words; *word; word++) {
        /* LAPACK's flags are letters, where BLAS's are ints. */
        bool letter = lapack && (g_str_has_prefix(*word, "job") || g_str_equal(*word, "uplo"));
        if (strchr("<>=", **word))
            *operand++ = read_operand(&entry, *word, &position, flags);
        else if (**word == '*')
            entry.has_unseen_arguments = true;
        else if (**word == '_')
            position++;
        else
            *scalar++ = (struct scalar_spec){g_intern_string(*word), position++,
                                             letter ? "uint8" : "int32"};
    }
    g_array_append_val(entries, entry);
}

void entries_add_blas(GArray *entries)
{
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        g_autofree char *name = g_strdup(routines[i].name);
        char *type = strchr(name, '?');
        if (type) {
            *type = 'd';
            add_routine(entries, name, routines[i].signature, ARRAY_FLOAT64);
            *type = 's';
        }
        add_routine(entries, name, routines[i].signature, ARRAY_FLOAT32);
    }
}
