/**
 * JSON, as lines, arrays, or documents laid out in any way.
 *
 * <p>{@link JsonDecoder} finds the records. It offers each to {@link ShapeScanner}, which is fast and gives up on
 * anything unusual, and then to {@link JsonMapper}, which is built on Jackson and defines the result.
 */
package pumphouse.formats.json;
