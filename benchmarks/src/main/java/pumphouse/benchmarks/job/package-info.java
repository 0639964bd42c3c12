/**
 * What every contender is given and must give back: generated events, SQL, and a checksum of the result. Start with {@link
 * pumphouse.benchmarks.job.Job}. Nothing here knows a contender.
 */
package pumphouse.benchmarks.job;
