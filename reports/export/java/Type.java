import java.nio.ByteBuffer;

/** An element type, with libnd4j's number for it and its flags in a shapeInfo. */
enum Type {
    BOOL(1, 1, 0x80000), UTF8(1, 50, 0x100000),
    FLOAT16(2, 3, 0x1000), BFLOAT16(2, 17, 0x800), FLOAT32(4, 5, 0x2000), FLOAT64(8, 6, 0x4000),
    INT8(1, 7, 0x8000), INT16(2, 8, 0x10000), INT32(4, 9, 0x20000), INT64(8, 10, 0x40000),
    UINT8(1, 11, 0x808000), UINT16(2, 12, 0x810000), UINT32(4, 13, 0x820000),
    UINT64(8, 14, 0x840000);

    private static final int HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_FRACTION_BITS = 10;
    private static final int HALF_LEAST_EXPONENT = -14;

    final int size, number, flags;

    Type(int size, int number, int flags) {
        this.size = size;
        this.number = number;
        this.flags = flags;
    }

    boolean isFloat() {
        return this == FLOAT16 || this == BFLOAT16 || this == FLOAT32 || this == FLOAT64;
    }

    /** The bits of a literal. One such as NaN:0x7fc00001 spells them out. */
    long parse(String text) {
        if (text.contains(":0x")) return Long.parseUnsignedLong(text.split(":0x")[1], 16);
        switch (this) {
            case BOOL: return Boolean.parseBoolean(text) ? 1 : 0;
            case FLOAT16: return toHalf(Float.parseFloat(text));
            case BFLOAT16: return Float.floatToIntBits(Float.parseFloat(text)) >>> Short.SIZE;
            case FLOAT32: return Float.floatToIntBits(Float.parseFloat(text));
            case FLOAT64: return Double.doubleToLongBits(Double.parseDouble(text));
            case UINT64: return Long.parseUnsignedLong(text);
            default: return Long.parseLong(text);
        }
    }

    String text(long bits) {
        int spare = Long.SIZE - Byte.SIZE * size;
        if (this == BOOL) return bits > 1 ? "true:0x" + Long.toHexString(bits) : "" + (bits != 0);
        if (!isFloat())
            return name().startsWith("U") ? Long.toUnsignedString(bits) : "" + (bits << spare >> spare);
        double value = value(bits);
        if (Double.isNaN(value)) return "NaN:0x" + Long.toHexString(bits);
        return this == FLOAT64 ? "" + value : "" + (float) value;
    }

    /** Of a floating-point type. */
    double value(long bits) {
        switch (this) {
            case FLOAT16: return fromHalf((int) bits);
            case BFLOAT16: return Float.intBitsToFloat((int) bits << Short.SIZE);
            case FLOAT32: return Float.intBitsToFloat((int) bits);
            default: return Double.longBitsToDouble(bits);
        }
    }

    long get(ByteBuffer memory, int at) {
        long bits = 0;
        for (int i = 0; i < size; i++) bits |= (memory.get(at + i) & 0xffL) << Byte.SIZE * i;
        return bits;
    }

    void put(ByteBuffer memory, int at, long bits) {
        for (int i = 0; i < size; i++) memory.put(at + i, (byte) (bits >> Byte.SIZE * i));
    }

    private static long toHalf(float value) {
        int exponent = Math.max(Math.getExponent(value), HALF_LEAST_EXPONENT);
        double steps = Math.rint(Math.scalb(Math.abs(value), HALF_FRACTION_BITS - exponent));
        double bits = (exponent - HALF_LEAST_EXPONENT << HALF_FRACTION_BITS) + steps;
        return (long) Math.min(bits, HALF_INFINITY) | (Math.copySign(1, value) < 0 ? HALF_SIGN : 0);
    }

    private static double fromHalf(int bits) {
        int rest = bits & ~HALF_SIGN, scale = Math.max((rest >> HALF_FRACTION_BITS) - 1, 0);
        double steps = rest - (scale << HALF_FRACTION_BITS);
        double size = rest > HALF_INFINITY ? Double.NaN
                : rest == HALF_INFINITY ? Double.POSITIVE_INFINITY
                : Math.scalb(steps, scale + HALF_LEAST_EXPONENT - HALF_FRACTION_BITS);
        return bits == rest ? size : -size;
    }
}
