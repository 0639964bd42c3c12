package pumphouse.api.analytics;

/** A version of the API. The second nests what the first has at the top, and has one role where the first has many. */
enum Version {
    FIRST("KinesisAnalytics_20150814"),
    SECOND("KinesisAnalytics_20180523");

    private final String targetPrefix;

    Version(String targetPrefix) {
        this.targetPrefix = targetPrefix;
    }

    String targetPrefix() {
        return targetPrefix;
    }
}
