/**
 * KDA's two contracts with Lambda: the sink {@code lambda}, and a source's {@code preprocess}.
 *
 * <p>Either calls an {@link pumphouse.connectors.lambda.Invoker}, which is a function in AWS, a URL or a local command.
 */
package pumphouse.connectors.lambda;
