package io.nifihive.core.load.stage;

import static java.util.Objects.requireNonNull;

import io.nifihive.api.HiveException;
import io.nifihive.api.MemoryBudget;
import io.nifihive.core.commit.StagedFile;
import io.nifihive.core.commit.Work;
import io.nifihive.core.hadoop.Faults;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.io.IOUtils;

/** Writes rows to the files of their routes, within this load's share of the heap. Closing it early abandons them. */
final class FileSink implements AutoCloseable {
    /** An open HDFS file costs two threads and their buffers, here and on the DataNodes. */
    private static final int MOST_OPEN_FILES = 32;

    private final Work work;
    private final long maximumFileSize;
    private final MemoryBudget.Share share = MemoryBudget.shared().join();
    private final Map<Route, RouteWriter> writers = new LinkedHashMap<>();
    private final Spill spill = new Spill(() -> share.bytes() / 4);
    private final Set<Closeable> unclosed = ConcurrentHashMap.newKeySet();
    private long reserved;

    FileSink(Work work, long maximumFileSize) {
        this.work = work;
        this.maximumFileSize = maximumFileSize;
    }

    void write(Batch batch) {
        try {
            for (int i = 0; i < batch.rows().size(); i++) {
                Route route = batch.routes().get(i);
                RouteWriter writer = writers.get(route);
                if (writer == null && !spill.holds(route) && hasRoomFor(route)) {
                    writer = open(route);
                }
                if (writer == null) {
                    spill.add(route, batch.rows().get(i));
                } else {
                    writer.write(batch.rows().get(i));
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** @param mandatory routes that get a file even if they got no rows */
    List<StagedFile> finish(Collection<Route> mandatory) {
        List<StagedFile> files = new ArrayList<>();
        try (Handover closing = Handover.forClosing()) {
            for (Route route : mandatory) {
                if (!writers.containsKey(route) && !spill.holds(route)) {
                    open(route).touch();
                }
            }
            boolean several = writers.size() + spill.routes().size() > 1;
            RouteWriter.Closer closer = file -> {
                unclosed.add(file);
                closing.run(() -> close(file), several);
            };
            finishOpen(files, closer);
            for (Route route : spill.routes()) {
                spill.drain(route, open(route));
                finishOpen(files, closer);
            }
            closing.flush();
            return files;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        writers.values().forEach(RouteWriter::abandon);
        unclosed.forEach(IOUtils::closeStream);
        IOUtils.closeStream(spill);
        share.close();
    }

    private void close(Closeable file) {
        try {
            unclosed.remove(file);
            file.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void finishOpen(List<StagedFile> files, RouteWriter.Closer closer) throws IOException {
        for (RouteWriter writer : writers.values()) {
            files.addAll(writer.finish(closer));
        }
        writers.clear();
    }

    private boolean hasRoomFor(Route route) {
        return writers.isEmpty()
                || (writers.size() < MOST_OPEN_FILES && reserved + memoryOf(route) <= share.bytes() / 2);
    }

    private RouteWriter open(Route route) {
        RouteWriter writer =
                new RouteWriter(work, route, maximumFileSize, () -> share.bytes() / 2 / Math.max(1, writers.size()));
        writers.put(route, writer);
        reserved += memoryOf(route);
        return writer;
    }

    private static long memoryOf(Route route) {
        return requireNonNull(route.files().format()).minimumWriterMemory();
    }

    private HiveException failure(IOException cause) {
        return Faults.classify("write a file in " + work.site().work(work.id()), cause);
    }
}
