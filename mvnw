#!/bin/sh
# Runs the Maven version that this project is built with, and downloads it first if need be.
# Set MVNW_REPOURL to download it from a mirror of Maven Central.
set -eu

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
repository=${MVNW_REPOURL:-https://repo.maven.apache.org/maven2}
installs=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper
home=$installs/apache-maven-$version

if [ ! -d "$home" ]; then
  echo "Downloading Maven $version" >&2
  mkdir -p "$installs"
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" "$(dirname "$0")/.mvn/InstallMaven.java" \
    "$repository/org/apache/maven/apache-maven/$version/apache-maven-$version-bin.tar.gz" "$sha512" "$home"
fi
exec "$home/bin/mvn" "$@"
