/**
 * XML, streamed: only one row element, its ancestors, and the few other values that paths ask for are held at a time.
 *
 * <p>{@link ElementReader} builds those elements, and {@link XmlDecoder} makes rows of them. Names are compared without
 * their namespace.
 */
package pumphouse.formats.xml;
