package sluice;

/**
 * A store of tokens that refills at a steady rate. It is safe to share between threads.
 *
 * {@snippet lang=java :
 * var bucket = new Bucket(5);
 * bucket.take(2);
 * }
 *
 * @since 1.0
 * @see Clock
 */
public final class Bucket {
    /** The burst of a new bucket. */
    public static final int DEFAULT_BURST = 1;

    /**
     * Makes a full bucket.
     *
     * @param rate tokens gained each second
     */
    public Bucket(double rate) {}

    /**
     * Waits for tokens.
     *
     * @param cost how many tokens to take
     * @throws InterruptedException if the thread is interrupted
     * @since 2.0
     */
    public void take(int cost) throws InterruptedException {}

    /**
     * Waits for tokens, up to a limit.
     *
     * @param cost how many tokens to take
     * @param millis the longest wait
     * @return whether the tokens were taken
     * @throws InterruptedException if the thread is interrupted
     * @since 2.0
     */
    public boolean take(int cost, long millis) throws InterruptedException {
        return true;
    }

    /**
     * Waits for one token.
     *
     * @deprecated Use {@link #take(int)}.
     */
    @Deprecated(since = "2.3", forRemoval = true)
    public void acquire() {}
}
