/**
 * The source {@code folder}. Start with {@link pumphouse.connectors.folder.FolderSource}.
 *
 * <p>It lists the folder, lets the {@link pumphouse.connectors.folder.Ledger} say which files it knows under whatever name,
 * and reads all that have something new in one {@link pumphouse.connectors.folder.Round}. A file is known by its bytes, since
 * names and inodes are used again.
 */
package pumphouse.connectors.folder;
