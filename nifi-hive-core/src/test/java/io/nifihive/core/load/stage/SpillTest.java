package io.nifihive.core.load.stage;

import static org.assertj.core.api.Assertions.assertThat;

import io.nifihive.api.Column;
import io.nifihive.api.HadoopSettings;
import io.nifihive.api.HiveType;
import io.nifihive.api.RowSource;
import io.nifihive.core.commit.Catalog;
import io.nifihive.core.commit.CommitLog;
import io.nifihive.core.commit.HadoopStore;
import io.nifihive.core.commit.History;
import io.nifihive.core.commit.LogSite;
import io.nifihive.core.commit.Work;
import io.nifihive.core.hadoop.Cluster;
import java.io.Closeable;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
    @Test
    void rowsComeBackByRouteAndInOrderThroughTheTemporaryFile(@TempDir java.nio.file.Path home) throws IOException {
        List<Column> columns = List.of(new Column("id", HiveType.Primitive.INT));
        Route.Files files = new Route.Files(new SpoolFormat(columns), row -> {}, (id, number) -> "");
        List<Route> routes = IntStream.range(0, 7)
                .mapToObj(i -> new Route("p=" + i).resolve(files))
                .toList();
        try (Cluster cluster = Cluster.open(new HadoopSettings(Map.of(), null));
                Spill spill = new Spill(() -> 1_000)) {
            LogSite site = new LogSite(
                    HadoopStore.of(cluster, new Path(home.toString())),
                    Catalog.NONE,
                    home.toString(),
                    home.toString(),
                    "");
            Work work = new CommitLog(site, new History(), path -> false, InstantSource.system()).newWork();
            for (int id = 0; id < 3_000; id++) {
                spill.add(routes.get(id % 7), new Object[] {id});
            }
            for (int i = 0; i < 7; i++) {
                RouteWriter writer = new RouteWriter(work, routes.get(i), Long.MAX_VALUE, () -> 0);
                spill.drain(routes.get(i), writer);
                try (RowSource rows = new SpooledRows(site, writer.finish(Closeable::close), columns)) {
                    assertThat(rows.next())
                            .map(row -> row[0])
                            .containsExactlyElementsOf(IntStream.iterate(i, id -> id < 3_000, id -> id + 7)
                                    .boxed()
                                    .toList());
                }
            }
        }
    }
}
