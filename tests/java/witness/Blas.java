package witness;

import static witness.Routine.COLUMN_MAJOR;
import static witness.Routine.PLAIN;
import static witness.Routine.ROW_MAJOR;
import static witness.Routine.TRANSPOSED;
import static witness.Routine.Use.BOTH;
import static witness.Routine.Use.READ;
import static witness.Routine.Use.WRITTEN;

/** Calls every BLAS and LAPACK routine that oplog knows, in both types and in every layout. */
final class Blas {
    private static final int UPPER = 121, LOWER = 122, NON_UNIT = 131, UNIT = 132, LEFT = 141, RIGHT = 142;
    private static final int[] TRANSPOSITIONS = {PLAIN, TRANSPOSED};
    /** All different, so that one taken for another shows. */
    private static final int M = 5, N = 4, K = 3, PACKED = N * (N + 1) / 2;

    private final char type;
    private String topic;

    private Blas(char type) {
        this.type = type;
    }

    static void run() throws ReflectiveOperationException {
        for (char type : new char[] {'s', 'd'}) {
            Blas blas = new Blas(type);
            blas.level1(1, 1);
            blas.level1(3, -2);
            for (int order : new int[] {ROW_MAJOR, COLUMN_MAJOR}) {
                for (int trans : TRANSPOSITIONS) {
                    blas.level2(order, trans);
                    blas.level3(order, trans);
                }
                blas.lapack(order, M, N);
                blas.lapack(order, K, M);
            }
        }
    }

    private Routine cblas(String name) {
        return new Routine(topic, "cblas_" + name, type);
    }

    private Routine lapacke(String name, int order) {
        return new Routine(topic, "LAPACKE_?" + name, type).ints("order", order);
    }

    private void level1(int xStep, int yStep) throws ReflectiveOperationException {
        topic = "level 1";
        for (String name : new String[] {"?asum", "?nrm2", "i?amax"})
            cblas(name).ints("n", N).vector(READ, N, xStep).run();
        cblas("?dot").ints("n", N).vector(READ, N, xStep).vector(READ, N, yStep).run();
        if (type == 's') {
            cblas("dsdot").ints("n", N).vector(READ, N, xStep).vector(READ, N, yStep).run();
            cblas("sdsdot").ints("n", N).real(0.5).vector(READ, N, xStep).vector(READ, N, yStep).run();
        }
        cblas("?axpy").ints("n", N).real(0.5).vector(READ, N, xStep).vector(BOTH, N, yStep).run();
        cblas("?copy").ints("n", N).vector(READ, N, xStep).vector(WRITTEN, N, yStep).run();
        cblas("?scal").ints("n", N).real(0.5).vector(BOTH, N, xStep).run();
        cblas("?swap").ints("n", N).vector(BOTH, N, xStep).vector(BOTH, N, yStep).run();
        cblas("?rot").ints("n", N).vector(BOTH, N, xStep).vector(BOTH, N, yStep).real(0.6).real(0.8).run();
        Memory fullRotation = new Memory(type, new int[] {5}, 1).set(0, -1);
        cblas("?rotm").ints("n", N).vector(BOTH, N, xStep).vector(BOTH, N, yStep).array(READ, fullRotation).run();
        cblas("?rotg").dense(BOTH, 1).dense(BOTH, 1).dense(WRITTEN, 1).dense(WRITTEN, 1).run();
        cblas("?rotmg").dense(BOTH, 1).dense(BOTH, 1).dense(BOTH, 1).real(0.5).dense(WRITTEN, 5).run();
    }

    private void level2(int order, int trans) throws ReflectiveOperationException {
        topic = "level 2";
        boolean plain = trans == PLAIN;
        int uplo = plain ? UPPER : LOWER, diag = plain ? NON_UNIT : UNIT;
        int xStep = plain ? 2 : -1, yStep = plain ? 1 : 3, xLength = plain ? N : M, yLength = plain ? M : N;

        cblas("?gemv").ints("order trans m n", order, trans, M, N).real(0.5).matrix(READ, M, N)
                .vector(READ, xLength, xStep).real(2).vector(BOTH, yLength, yStep).run();
        cblas("?gbmv").ints("order trans m n kl ku", order, trans, M, N, 2, 1).real(0.5)
                .band(order == ROW_MAJOR ? M : N, 6).vector(READ, xLength, xStep).real(2).vector(BOTH, yLength, yStep).run();
        cblas("?ger").ints("order m n", order, M, N).real(0.5).vector(READ, M, xStep).vector(READ, N, yStep)
                .matrix(BOTH, M, N).run();

        for (Routine product : new Routine[] {
                symmetric("?symv", order, uplo).real(0.5).matrix(READ, N, N),
                symmetric("?sbmv", order, uplo).ints("k", 2).real(0.5).band(N, 3),
                symmetric("?spmv", order, uplo).real(0.5).dense(READ, PACKED)})
            product.vector(READ, N, xStep).real(2).vector(BOTH, N, yStep).run();
        symmetric("?syr", order, uplo).real(0.5).vector(READ, N, xStep).matrix(BOTH, N, N).run();
        symmetric("?spr", order, uplo).real(0.5).vector(READ, N, xStep).dense(BOTH, PACKED).run();
        symmetric("?syr2", order, uplo).real(0.5).vector(READ, N, xStep).vector(READ, N, yStep).matrix(BOTH, N, N).run();
        symmetric("?spr2", order, uplo).real(0.5).vector(READ, N, xStep).vector(READ, N, yStep).dense(BOTH, PACKED).run();

        for (String name : new String[] {"?trmv", "?trsv", "?tbmv", "?tbsv", "?tpmv", "?tpsv"}) {
            Routine triangular = cblas(name).ints("order uplo trans diag n", order, uplo, trans, diag, N);
            if (name.startsWith("?tr")) triangular.matrix(READ, N, N);
            else if (name.startsWith("?tb")) triangular.ints("k", 2).band(N, 3);
            else triangular.dense(READ, PACKED);
            triangular.vector(BOTH, N, xStep).run();
        }
    }

    private Routine symmetric(String name, int order, int uplo) {
        return cblas(name).ints("order uplo n", order, uplo, N);
    }

    private void level3(int order, int trans) throws ReflectiveOperationException {
        topic = "level 3";
        for (int transB : TRANSPOSITIONS) gemm(order, trans, transB);
        int uplo = trans == PLAIN ? UPPER : LOWER;
        cblas("?syrk").ints("order uplo trans n k", order, uplo, trans, N, K).real(0.5).matrix(READ, N, K, trans)
                .real(2).matrix(BOTH, N, N).run();
        cblas("?syr2k").ints("order uplo trans n k", order, uplo, trans, N, K).real(0.5).matrix(READ, N, K, trans)
                .matrix(READ, N, K, trans).real(2).matrix(BOTH, N, N).run();
        for (int side : new int[] {LEFT, RIGHT}) {
            int size = side == LEFT ? M : N;
            cblas("?symm").ints("order side uplo m n", order, side, uplo, M, N).real(0.5).matrix(READ, size, size)
                    .matrix(READ, M, N).real(2).matrix(BOTH, M, N).run();
            for (String name : new String[] {"?trmm", "?trsm"})
                cblas(name).ints("order side uplo trans diag m n", order, side, uplo, trans, NON_UNIT, M, N).real(0.5)
                        .matrix(READ, size, size).matrix(BOTH, M, N).run();
        }
    }

    /** The matrices, as described, must be the factors of the product. Their values multiply exactly. */
    private void gemm(int order, int transA, int transB) throws ReflectiveOperationException {
        Routine gemm = cblas("?gemm").ints("order transa transb m n k", order, transA, transB, M, N, K).real(1)
                .matrix(READ, M, K, transA).matrix(READ, K, N, transB).real(0).matrix(BOTH, M, N).run();
        Memory a = gemm.arrays.get(0), b = gemm.arrays.get(1), c = gemm.arrays.get(2);
        for (int row = 0; row < M; row++)
            for (int column = 0; column < N; column++) {
                double sum = 0;
                for (int i = 0; i < K; i++) sum += a.get(row, i) * b.get(i, column);
                if (sum != c.get(row, column)) throw new AssertionError("C is not the product of A and B");
            }
    }

    private void lapack(int order, int m, int n) throws ReflectiveOperationException {
        topic = "LAPACK";
        int least = Math.min(m, n), most = Math.max(m, n);
        char uplo = m > n ? 'U' : 'L';
        lapacke("getrf", order).ints("m n", m, n).matrix(BOTH, m, n).array(WRITTEN, new Memory('i', new int[] {least}, 1)).run();
        lapacke("geqrf", order).ints("m n", m, n).matrix(BOTH, m, n).dense(WRITTEN, least).run();
        lapacke("orgqr", order).ints("m n k", most, least, 2).matrix(BOTH, most, least).dense(READ, 2).run();
        lapacke("potrf", order).letter("uplo", uplo).ints("n", n).definite(n, true).run();
        lapacke("syev", order).letter("jobz", m > n ? 'V' : 'N').letter("uplo", uplo).ints("n", n).definite(n, true)
                .dense(WRITTEN, n).run();
        lapacke("syev_work", order).letter("jobz", 'V').letter("uplo", uplo).ints("n", n).definite(n, true)
                .scratch().scratch().ints("lwork", -1).run();
        svd(order, 'A', m, n).matrix(WRITTEN, m, m).matrix(WRITTEN, n, n).scratch().run();
        svd(order, 'S', m, n).matrix(WRITTEN, m, least).matrix(WRITTEN, least, n).scratch().run();
        svd(order, 'N', m, n).unwanted(m).unwanted(n).scratch().run();

        topic = "LAPACK status";
        lapacke("potrf", order).letter("uplo", uplo).ints("n", n).definite(n, false).failsWith(1).run();
    }

    private Routine svd(int order, char job, int m, int n) {
        return lapacke("gesvd", order).letter("jobu", job).letter("jobvt", job).ints("m n", m, n).matrix(BOTH, m, n)
                .dense(WRITTEN, Math.min(m, n));
    }
}
