/** The settings of a {@link Bucket}. */
export interface Options {
  /** Tokens gained each second. */
  rate: number | string;
  /**
   * The most tokens held.
   * @defaultValue `1`
   * @since 2.0
   */
  burst?: number;
  /**
   * The longest wait.
   * @deprecated Pass a signal to {@link Bucket.take}.
   */
  timeout?: number;
}

/**
 * A store of tokens that refills at a steady rate.
 *
 * @example
 * ```ts
 * const bucket = new Bucket({ rate: 5 });
 * await bucket.take(2);
 * ```
 */
export declare class Bucket {
  /** Makes a full bucket. */
  constructor(options: Options);

  /** The tokens held now. */
  readonly tokens: number;

  /**
   * Waits for tokens.
   * @param cost - How many tokens to take.
   * @throws RangeError if the cost is above the burst.
   * @since 2.0
   */
  take(cost: number): Promise<void>;
  /**
   * Waits for tokens until a signal stops it.
   * @param cost - How many tokens to take.
   * @param signal - Ends the wait.
   * @returns Whether the tokens were taken.
   * @since 2.4
   */
  take(cost: number, signal: AbortSignal): Promise<boolean>;

  /**
   * Waits for one token.
   * @deprecated Use {@link Bucket.take}.
   */
  acquire(): void;
}
