/**
 * Runs scalar expressions, by compiling them to Java classes with Janino.
 *
 * <p>Start with {@link pumphouse.engine.expression.Projection}. {@code ExpressionWriter} turns an expression into
 * statements, {@code KernelSource} arranges them into methods that the JIT will take, and what each function does is in
 * {@link pumphouse.engine.expression.library}. The generated source holds names and numbers of our own making, never a
 * user's text.
 */
package pumphouse.engine.expression;
