package io.nifihive.core.load.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nifihive.api.Column;
import io.nifihive.api.HiveType;
import io.nifihive.api.PassingFaultException;
import io.nifihive.core.commit.Catalog;
import io.nifihive.core.commit.CommitLog;
import io.nifihive.core.commit.History;
import io.nifihive.core.commit.LogSite;
import io.nifihive.core.commit.StagedFile;
import io.nifihive.core.commit.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More partitions than files may be open, so that some rows are spilled and files close side by side. */
class FileSinkTest {
    private static final int PARTITIONS = 50;

    private final Map<String, Long> closed = new ConcurrentHashMap<>();
    private int created;

    @Test
    void everyFileIsClosedWhenItIsReported() {
        try (FileSink sink = filled(-1)) {
            List<StagedFile> files = sink.finish(List.of());

            assertThat(files)
                    .extracting(StagedFile::partition)
                    .doesNotHaveDuplicates()
                    .hasSize(PARTITIONS);
            assertThat(files)
                    .allSatisfy(file -> assertThat(closed).containsEntry("/log/work/" + file.path(), file.length()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20, PARTITIONS - 1})
    void oneFileThatDoesNotCloseFailsThemAllAndLeavesNoneOpen(int broken) {
        try (FileSink sink = filled(broken)) {
            assertThatThrownBy(() -> sink.finish(List.of()))
                    .isInstanceOf(PassingFaultException.class)
                    .hasMessageContaining("All datanodes are bad");
        }

        assertThat(closed).hasSize(created);
    }

    private FileSink filled(int brokenFile) {
        Store store = (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (self, create, arguments) -> file((String) arguments[0], created++ == brokenFile));
        LogSite site = new LogSite(store, Catalog.NONE, "/", "/log", "");
        FileSink sink = new FileSink(
                new CommitLog(site, new History(), path -> false, InstantSource.system()).newWork(), Long.MAX_VALUE);
        Route.Files files = new Route.Files(
                new SpoolFormat(List.of(new Column("id", HiveType.Primitive.INT))), row -> {}, (id, number) -> "");
        Batch batch = new Batch();
        for (int i = 0; i < PARTITIONS; i++) {
            batch.add(new Object[] {i}, new Route("p=" + i).resolve(files));
        }
        sink.write(batch);
        return sink;
    }

    private OutputStream file(String path, boolean broken) {
        return new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
                closed.put(path, (long) size());
                if (broken) {
                    throw new IOException("All datanodes are bad");
                }
            }
        };
    }
}
