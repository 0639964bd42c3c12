package pumphouse.connectors.folder;

/** How sure it is that nothing will be appended to a file. That decides the fate of a last line with no line end. */
enum Ending {
    /** It waits for its end. */
    OPEN,
    /** The file has settled, so what is wrong with it is reported. But a writer may only have stalled in that line. */
    SETTLED,
    /** The file seems to have been dropped in whole. The line is taken if it is a whole row. */
    LIKELY,
    /** It is taken. */
    CLOSED
}
