package io.nifihive.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Measures contenders in turns, so that a slow spell of the machine hits them alike, and keeps each one's best. */
final class Stopwatch {
    interface Work {
        void run() throws Exception;
    }

    /** One round of a contender, which gives its time in nanoseconds. */
    interface Round {
        long run() throws Exception;
    }

    private Stopwatch() {}

    static long[] best(int rounds, Round... contenders) throws Exception {
        long[] best = new long[contenders.length];
        Arrays.fill(best, Long.MAX_VALUE);
        for (int round = 0; round < Run.size(rounds); round++) {
            for (int i = 0; i < contenders.length; i++) {
                best[i] = Math.min(best[i], contenders[i].run());
            }
        }
        return best;
    }

    /** Of rounds that each time two contenders, the one whose ratio is the median. */
    static long[] medianPair(int warmUps, int rounds, Callable<long[]> round) throws Exception {
        List<long[]> pairs = new ArrayList<>();
        for (int i = Boolean.getBoolean(Run.QUICK) ? 0 : -warmUps; i < Run.size(rounds); i++) {
            long[] pair = round.call();
            if (i >= 0) {
                pairs.add(pair);
            }
        }
        pairs.sort(Comparator.comparingDouble(pair -> (double) pair[0] / pair[1]));
        return pairs.get(pairs.size() / 2);
    }

    static long[] bestWallTimes(int rounds, Work... contenders) throws Exception {
        return best(
                rounds,
                Stream.of(contenders).<Round>map(work -> () -> wallTime(work)).toArray(Round[]::new));
    }

    static long wallTime(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return System.nanoTime() - start;
    }
}
