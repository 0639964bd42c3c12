# Build from the root of the repository: docker build -f deploy/Dockerfile --target TARGET .
#
#   flink            Flink with Pumphouse's job, for a JobManager or a TaskManager
#   cluster-server   the pumphouse command, with the client that submits jobs to Flink
#   server           the pumphouse command, for one machine (the default)

FROM node:22-bookworm-slim AS node

FROM eclipse-temurin:17-jdk-noble AS build
COPY --from=node /usr/local /usr/local
WORKDIR /source
COPY . .
RUN mkdir -p /pumphouse/lib \
 && ./mvnw --batch-mode --quiet -Dmaven.test.skip -Plauncher -Dlauncher.folder=/pumphouse/lib --projects cli --also-make package \
 && cp -R release/bin examples LICENSE /pumphouse

FROM build AS build-job
RUN flink/run build

FROM flink:2.3.0-java17 AS flink
USER root
RUN install -d -o flink -g flink /checkpoints
USER flink
COPY --from=build-job /source/flink/target/dist/pumphouse-job.jar /opt/pumphouse/

# The user has the id of Flink's, so that both can use one volume of checkpoints.
FROM eclipse-temurin:17-jre-noble AS base
RUN useradd --uid 9999 --no-create-home pumphouse \
 && install -d -o pumphouse -g pumphouse /var/lib/pumphouse /checkpoints
COPY --from=build /pumphouse /opt/pumphouse
USER pumphouse
WORKDIR /var/lib/pumphouse
ENV PATH=/opt/pumphouse/bin:$PATH
EXPOSE 4567 5439
ENTRYPOINT ["pumphouse"]
CMD ["serve", "--config", "/etc/pumphouse.yaml"]

FROM base AS cluster-server
COPY deploy/cluster/run-job /opt/pumphouse/flink/run
COPY --from=build-job /source/flink/target/dist /opt/pumphouse/flink/target/dist

FROM base AS server
