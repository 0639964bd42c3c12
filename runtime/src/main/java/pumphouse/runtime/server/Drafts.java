package pumphouse.runtime.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.log.StreamLog;
import pumphouse.sql.Names;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/**
 * Checks and previews SQL that is being written, with the rights of a deploy over the network. Neither changes anything. A
 * draft that has the name of a deployed application uses that one's files and discovered columns.
 */
public record Drafts(StreamLog log, ApplicationControl applications, Allowances allowances) {
    private static final int MOST_SHORTENINGS = 5;

    /**
     * What checking found.
     *
     * @param plan if there is a failure, that of as much of the SQL before it as compiles, or null
     * @param failure what deploying it would throw, or null
     */
    public record Verdict(@Nullable Plan plan, @Nullable RuntimeException failure) {
        /** Whether the draft cannot be judged until a source has a record to discover columns from. */
        public boolean awaitsSample() {
            return failure instanceof Materials.NoSampleYet;
        }
    }

    public Verdict check(Deployment draft) {
        try {
            return new Verdict(compile(draft).plan(), null);
        } catch (SqlException wrong) {
            return new Verdict(planBefore(wrong, draft, MOST_SHORTENINGS), wrong);
        } catch (InputException | ApplicationException | Materials.NoSampleYet unfit) {
            return new Verdict(null, unfit);
        }
    }

    /**
     * Starts a draft on the recent log.
     *
     * @param sample a file whose records a source takes before those of the log
     * @param source the one that takes it; null for the first
     */
    public Preview preview(Deployment draft, Deployment.@Nullable File sample, @Nullable String source) {
        try {
            return new Preview(log, compile(draft), sample, source);
        } catch (Materials.NoSampleYet waiting) {
            throw new ApplicationException(ApplicationException.Reason.INVALID, String.valueOf(waiting.getMessage()));
        }
    }

    /** The deployment, with the stored files that {@link Inspection#filesKeptBy} it where it brings none of its own. */
    public static Deployment withKeptFiles(Deployment draft, ApplicationControl applications) {
        Map<String, Deployment.File> files = new HashMap<>(draft.files());
        applications
                .inspect(draft.name())
                .ifPresent(deployed -> deployed.filesKeptBy(draft.texts()).forEach((table, file) -> {
                    if (Names.match(table, draft.files().keySet()).isEmpty()) {
                        files.put(table, file);
                    }
                }));
        return draft.with(draft.texts(), files);
    }

    private Program compile(Deployment draft) {
        return Program.compile(draft.name(), draft.texts(), materialsOf(draft));
    }

    private Materials materialsOf(Deployment draft) {
        return new Materials(
                log,
                new Host(null, allowances),
                withKeptFiles(draft, applications).files(),
                applications.inspect(draft.name()).map(Inspection::samples).orElse(Map.of()));
    }

    /** What is left may be wrong too, by using a name that was cut off, and is then cut again. */
    private @Nullable Plan planBefore(SqlException wrong, Deployment draft, int tries) {
        Span place = wrong.diagnostic().span();
        int file = draft.texts().indexOf(place.text());
        if (file < 0 || tries == 0) {
            return null;
        }
        String content = place.text().content();
        List<SqlText> texts = new ArrayList<>(draft.texts().subList(0, file));
        texts.add(new SqlText(
                place.text().name(), content.substring(0, content.lastIndexOf(';', place.start() - 1) + 1)));
        Deployment shorter = draft.with(texts, draft.files());
        try {
            return SqlCompiler.compile(texts, materialsOf(shorter));
        } catch (SqlException stillWrong) {
            return planBefore(stillWrong, shorter, tries - 1);
        } catch (InputException | ApplicationException | Materials.NoSampleYet unfit) {
            return null;
        }
    }
}
