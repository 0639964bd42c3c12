package pumphouse.connectors.aws;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.connectors.Settings;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;

/** Makes the SDK's clients from {@link AwsOptions}. They have timeouts, and leave trying again to the runtime. */
public final class AwsClients {
    public static final Duration USUAL_PATIENCE = Duration.ofSeconds(30);

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** A socket's timeout covers only reading, so a peer that stops taking a request would hold it for ever. */
    private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(15);

    private static final Pattern REGION_OF_ARN = Pattern.compile("arn:[^:]+:[^:]+:([a-z0-9-]+):");

    private AwsClients() {}

    /**
     * Builds a client of any service.
     *
     * @param resource the name or ARN of what the client is for
     * @param patience how long the service may stay silent
     */
    public static <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
            B builder, Settings settings, String resource, Duration patience) throws IOException {
        settings.find(AwsOptions.ENDPOINT).ifPresent(builder::endpointOverride);
        credentials(settings).map(StaticCredentialsProvider::create).ifPresent(builder::credentialsProvider);
        return builder.region(region(settings, resource))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .socketTimeout(patience))
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .apiCallAttemptTimeout(patience.plus(LONGEST_UPLOAD)))
                .build();
    }

    private static Optional<AwsCredentials> credentials(Settings settings) {
        return settings.find(AwsOptions.ACCESS_KEY_ID).map(id -> {
            String secret = settings.get(AwsOptions.SECRET_ACCESS_KEY);
            return settings.find(AwsOptions.SESSION_TOKEN)
                    .<AwsCredentials>map(token -> AwsSessionCredentials.create(id, secret, token))
                    .orElseGet(() -> AwsBasicCredentials.create(id, secret));
        });
    }

    private static Region region(Settings settings, String resource) throws IOException {
        Matcher arn = REGION_OF_ARN.matcher(resource);
        Optional<String> known = settings.find(AwsOptions.REGION)
                .or(() -> arn.lookingAt() ? Optional.of(arn.group(1)) : Optional.empty());
        return known.isPresent() ? Region.of(known.get()) : defaultRegion(settings.states(AwsOptions.ENDPOINT));
    }

    /** A service that is not at AWS seldom minds the region, and is no reason to ask EC2 for one. */
    private static Region defaultRegion(boolean elsewhere) throws IOException {
        AwsRegionProviderChain chain = elsewhere
                ? new AwsRegionProviderChain(
                        new SystemSettingsRegionProvider(), new AwsProfileRegionProvider(), () -> Region.US_EAST_1)
                : new DefaultAwsRegionProviderChain();
        try {
            return chain.getRegion();
        } catch (SdkClientException nowhere) {
            throw new IOException("No AWS region is known: give the option region, or set AWS_REGION");
        }
    }
}
