/**
 * Token buckets that limit how often a program does something. Start with {@link sluice.Bucket}.
 *
 * @since 1.0
 */
package sluice;
