package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;

/** What the second version has for Flink applications. It is refused by name, so that nobody thinks it took effect. */
final class Flink {
    static final List<String> ACTIONS = List.of(
            "AddApplicationVpcConfiguration",
            "CreateApplicationPresignedUrl",
            "CreateApplicationSnapshot",
            "DeleteApplicationSnapshot",
            "DeleteApplicationVpcConfiguration",
            "DescribeApplicationOperation",
            "DescribeApplicationSnapshot",
            "DescribeApplicationVersion",
            "ListApplicationOperations",
            "ListApplicationSnapshots",
            "ListApplicationVersions",
            "RollbackApplication",
            "UpdateApplicationMaintenanceConfiguration");

    static final List<String> CONFIGURATIONS = List.of(
            "FlinkApplicationConfiguration",
            "ZeppelinApplicationConfiguration",
            "EnvironmentProperties",
            "ApplicationSnapshotConfiguration",
            "ApplicationSystemRollbackConfiguration",
            "ApplicationEncryptionConfiguration",
            "VpcConfigurations");

    static final List<String> CONFIGURATION_UPDATES = List.of(
            "FlinkApplicationConfigurationUpdate",
            "ZeppelinApplicationConfigurationUpdate",
            "EnvironmentPropertyUpdates",
            "ApplicationSnapshotConfigurationUpdate",
            "ApplicationSystemRollbackConfigurationUpdate",
            "ApplicationEncryptionConfigurationUpdate",
            "VpcConfigurationUpdates");

    static final List<String> RUN_CONFIGURATIONS = List.of("FlinkRunConfiguration", "ApplicationRestoreConfiguration");

    private Flink() {}

    /** A structure that takes those members, unchecked. */
    static Structure declare(List<String> members) {
        Structure shape = Shape.structure();
        for (String member : members) {
            Shape list = Shape.list(Shape.document(), 0, PartShapes.UNLIMITED);
            shape = shape.optional(member, member.startsWith("Vpc") ? list : Shape.document());
        }
        return shape;
    }

    /** An empty member asks for nothing, and passes. */
    static void refuseAny(JsonNode parent, List<String> members) {
        for (String member : members) {
            if (!parent.path(member).isEmpty()) {
                throw refusal(member);
            }
        }
    }

    /** Refuses a member that is there and has another value than SQL applications have. */
    static void refuseUnless(JsonNode parent, String member, String valueForSql) {
        String value = parent.path(member).asText(valueForSql);
        if (!value.equals(valueForSql)) {
            throw refusal("The " + member + " " + value);
        }
    }

    static AwsException refusal(String what) {
        return new AwsException(
                "UnsupportedOperationException",
                what + " is for Flink applications. This server runs SQL applications, whose RuntimeEnvironment is "
                        + Definition.RUNTIME + ".");
    }
}
