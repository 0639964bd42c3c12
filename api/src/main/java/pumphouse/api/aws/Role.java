package pumphouse.api.aws;

/** What a key must be allowed to do, to call an action. */
public enum Role {
    /** Put records. */
    WRITE,
    /** Read records, and list and describe things. */
    READ,
    /** Create, change and delete things. */
    ADMIN
}
