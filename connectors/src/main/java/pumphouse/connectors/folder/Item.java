package pumphouse.connectors.folder;

import pumphouse.connectors.Incoming;

/**
 * One record of a file.
 *
 * @param ordinal how many records lie between the file's mark and this one
 * @param time the earliest event time of its rows, where that is needed and known
 */
record Item(TrackedFile file, long ordinal, long time, Incoming record) {
    static final long NO_TIME = Long.MIN_VALUE;
}
