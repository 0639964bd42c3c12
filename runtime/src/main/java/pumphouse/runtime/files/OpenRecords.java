package pumphouse.runtime.files;

import java.io.Closeable;
import pumphouse.runtime.arrival.Records;

/** Records that hold an input open. */
interface OpenRecords extends Records, Closeable {}
