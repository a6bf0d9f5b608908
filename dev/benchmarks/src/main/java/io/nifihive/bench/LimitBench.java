package io.nifihive.bench;

import io.nifihive.it.Runners;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.nifi.util.TestRunner;

/** Input far past each stated limit, which must be refused by name. */
final class LimitBench {
    private static final long TEN_SECONDS = 10_000_000_000L;

    private LimitBench() {}

    /** The ratio is ten seconds over the slowest refusal. */
    static void run(Run run) throws Exception {
        HiveTables tables = new HiveTables(run);
        tables.execute("CREATE TABLE limited (id bigint, label string) PARTITIONED BY (part int) STORED AS ORC");
        Dataset events = Dataset.events(Run.size(5_000_000), 1_000_000);
        long partitions = refusal(
                tables.writer("limited"),
                runner -> Runners.recordReader(
                        runner, events.schema(), () -> events.records().iterator()),
                "",
                "Maximum Partitions Per Load");
        String names = IntStream.range(0, 100_000).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n"));
        long columns = refusal(tables.writer("limited"), Runners::csvReader, names.repeat(20), "the limit is 10,000");
        String deep = "{\"id\":1,\"part\":1,\"label\":" + "{\"a\":".repeat(500) + "1" + "}".repeat(501);
        long levels = refusal(tables.writer("limited"), Runners::jsonReader, deep, "100 levels");
        Run.check(tables.value("SELECT count(*) FROM limited").equals("0"), "A refused load left rows");
        run.note(
                "scale-limits",
                "refused a million partitions in %,d ms, 100,000 columns in %,d ms, 500 levels in %,d ms",
                partitions / 1_000_000,
                columns / 1_000_000,
                levels / 1_000_000);
        run.report("scale-limits", TEN_SECONDS, Math.max(partitions, Math.max(columns, levels)));
    }

    private static long refusal(TestRunner runner, Function<TestRunner, String> reader, String content, String limit)
            throws Exception {
        runner.setProperty("Record Reader", reader.apply(runner));
        runner.enqueue(content);
        long time = Stopwatch.wallTime(runner::run);
        runner.assertAllFlowFilesTransferred("failure", 1);
        String error = runner.getFlowFilesForRelationship("failure").getFirst().getAttribute("hive.error");
        Run.check(error.contains(limit), "The limit is not named in: " + error);
        return time;
    }
}
