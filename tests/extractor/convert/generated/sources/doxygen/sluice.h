/** @file
 * Token buckets that limit how often a program does something. */

/** The burst of a new bucket. */
#define SLUICE_BURST 1

/** What to do when a bucket is empty. */
enum Policy {
    WAIT, /**< Block until a token comes. */
    FAIL  /**< Return at once. */
};

/** @brief Reads a rate such as `120/min`.
 * @param[in] text The rate as written.
 * @param[out] rate Tokens each second.
 * @retval 0 The rate was read.
 * @retval -1 The text is not a rate.
 * @since 2.2 */
int parse_rate(const char *text, double *rate);

/** @brief A store of tokens that refills at a steady rate.
 *
 * @code{.cpp}
 * Bucket bucket(5);
 * if (ready)
 *     bucket.take(2);
 * @endcode
 * @warning A bucket must outlive the threads that wait on it. */
class Bucket {
public:
    /** @brief Makes a full bucket.
     * @param rate Tokens gained each second. */
    explicit Bucket(double rate);

    /** @brief Waits for tokens.
     * @param cost How many tokens to take.
     * @exception std::range_error The cost is above the burst.
     * @since 2.0 */
    void take(int cost = 1);

    /** @brief Waits for tokens, up to a limit.
     * @param cost How many tokens to take.
     * @param millis The longest wait.
     * @return Whether the tokens were taken.
     * @since 2.0 */
    bool take(int cost, long millis) noexcept;

    /** @brief Waits for one token.
     * @deprecated Use take(). */
    void acquire();
};
