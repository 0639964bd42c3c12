package pumphouse.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;
import pumphouse.connectors.aws.StandIns;
import pumphouse.connectors.lambda.FunctionTarget;
import pumphouse.runtime.application.UsageException;

/** The option that puts something else in the place of a Lambda. */
public final class LambdaOptions {
    private static final Pattern NAMED = Pattern.compile("([\\w.-]+)=(.*)", Pattern.DOTALL);

    @Option(
            names = "--lambda",
            paramLabel = "[NAME=]FUNCTION",
            description = "What to call in place of a Lambda, or of every one: a URL, python:HANDLER or a command. With"
                    + " none, records are preprocessed already; with aws, the Lambda itself is called.")
    List<String> given = new ArrayList<>();

    /** As in {@link StandIns#lambdas}. */
    public Map<String, String> standIns() {
        Map<String, String> standIns = new HashMap<>();
        for (String text : given) {
            Matcher named = NAMED.matcher(text);
            String function = named.matches() ? named.group(2) : text;
            standIns.put(
                    named.matches() ? named.group(1) : StandIns.EVERY,
                    FunctionTarget.TYPE
                            .reader()
                            .apply(function)
                            .orElseThrow(() ->
                                    new UsageException("--lambda must name " + FunctionTarget.TYPE.description() + "."))
                            .text());
        }
        return standIns;
    }
}
