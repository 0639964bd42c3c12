package pumphouse.api.analytics;

/** A kind of thing of which an application has a list. The API names its members and actions after {@link #noun}. */
enum Part {
    INPUT("Input", "InputId"),
    OUTPUT("Output", "OutputId"),
    REFERENCE("ReferenceDataSource", "ReferenceId"),
    LOGGING("CloudWatchLoggingOption", "CloudWatchLoggingOptionId");

    private final String noun;
    private final String idMember;

    Part(String noun, String idMember) {
        this.noun = noun;
        this.idMember = idMember;
    }

    String noun() {
        return noun;
    }

    String idMember() {
        return idMember;
    }

    String listMember() {
        return noun + "s";
    }

    String updatesMember() {
        return noun + "Updates";
    }

    String descriptionsMember() {
        return noun + "Descriptions";
    }
}
