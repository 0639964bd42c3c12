package pumphouse.log;

/**
 * What producers have sent since the log was opened.
 *
 * @param refusals the requests that were to be tried again
 */
public record IngestCounts(long requests, long records, long bytes, long refusals) {
    public static final IngestCounts NONE = new IngestCounts(0, 0, 0, 0);

    public IngestCounts withCommitted(Transaction transaction) {
        long moreRecords = 0;
        long moreBytes = 0;
        for (Transaction.Append append : transaction.appends()) {
            moreRecords += append.records().size();
            for (NewRecord record : append.records()) {
                moreBytes += record.data().length;
            }
        }
        return new IngestCounts(requests + 1, records + moreRecords, bytes + moreBytes, refusals);
    }

    public IngestCounts withRefusal() {
        return new IngestCounts(requests, records, bytes, refusals + 1);
    }
}
