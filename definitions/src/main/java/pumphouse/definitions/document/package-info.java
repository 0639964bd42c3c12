/**
 * JSON and YAML as one tree that remembers where each value was written. Start with {@link
 * pumphouse.definitions.document.Documents}. Nothing here knows what an application is.
 */
package pumphouse.definitions.document;
