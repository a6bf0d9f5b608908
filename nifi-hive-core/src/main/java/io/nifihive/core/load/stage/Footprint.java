package io.nifihive.core.load.stage;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import org.apache.nifi.serialization.record.Record;
import org.jspecify.annotations.Nullable;

/** About how much heap a record, a row or a value takes. */
final class Footprint {
    private static final int SMALL_VALUE_BYTES = 32;

    private Footprint() {}

    static long of(@Nullable Object value) {
        if (value instanceof String text) {
            return SMALL_VALUE_BYTES + text.length();
        }
        // Spares the common values the checks for an interface, which are slow.
        if (value == null || value instanceof Number || value instanceof Date || value instanceof LocalDate) {
            return SMALL_VALUE_BYTES;
        }
        return SMALL_VALUE_BYTES + content(value);
    }

    private static long content(Object value) {
        return switch (value) {
            case Object[] array -> sum(array);
            case byte[] bytes -> bytes.length;
            case ByteBuffer bytes -> bytes.remaining();
            case Record record -> sum(record.toMap().values().toArray());
            case Collection<?> elements -> sum(elements.toArray());
            case Map<?, ?> map -> sum(map.keySet().toArray()) + sum(map.values().toArray());
            default -> 0;
        };
    }

    private static long sum(@Nullable Object[] values) {
        long sum = 0;
        for (Object value : values) {
            sum += of(value);
        }
        return sum;
    }
}
