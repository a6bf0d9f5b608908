package io.nifihive.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.nifi.serialization.record.Record;

/** One file being written in turns. Records are made just before their use, as a reader makes them, and not timed. */
final class TimedWrite {
    private static final int RECORDS_AT_A_TIME = 200;
    private static final long TURN_NANOS = 20_000_000;

    private final Iterator<Record> records;
    private final RecordSink sink;
    private long nanos;
    private long written;

    TimedWrite(Dataset data, Callable<RecordSink> opener) throws Exception {
        records = data.records().iterator();
        nanos -= cpuTime();
        sink = opener.call();
        nanos += cpuTime();
    }

    /** The CPU time of each. They keep abreast, so that a slow spell of the machine hits them alike. */
    static long[] race(TimedWrite first, TimedWrite second) throws IOException {
        while (first.records.hasNext() || second.records.hasNext()) {
            (first.records.hasNext() && first.written <= second.written ? first : second).takeTurn();
        }
        return new long[] {first.finish(), second.finish()};
    }

    private void takeTurn() throws IOException {
        List<Record> fresh = new ArrayList<>();
        for (long end = nanos + TURN_NANOS; nanos < end && records.hasNext(); fresh.clear()) {
            while (fresh.size() < RECORDS_AT_A_TIME && records.hasNext()) {
                fresh.add(records.next());
            }
            nanos -= cpuTime();
            for (Record record : fresh) {
                sink.write(record);
            }
            nanos += cpuTime();
            written += fresh.size();
        }
    }

    private long finish() throws IOException {
        nanos -= cpuTime();
        sink.close();
        return nanos + cpuTime();
    }

    private static long cpuTime() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }
}
