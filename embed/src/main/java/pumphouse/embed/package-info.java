/**
 * The Java API. {@link pumphouse.embed.Application} runs SQL inside a program, {@link pumphouse.embed.SqlTest} runs test scripts
 * from JUnit, and {@link pumphouse.sql.FunctionLibrary} adds scalar functions.
 *
 * <p>These, and the types in their signatures, are the only classes that a program should rely on. The others may change in any
 * release.
 */
package pumphouse.embed;
