/**
 * What operators keep their state in, and how it is saved.
 *
 * <p>A {@link pumphouse.engine.state.KeyTable} gives each key a small integer, its <em>slot</em>, and everything else
 * about the key lives in arrays indexed by slot. Saving has two phases: {@code freeze} copies those arrays, which is
 * quick, and the copy is then written on any thread, as entries filed by key group.
 */
package pumphouse.engine.state;
