<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the console with the installed npm if its sources have changed. Without Node.js, the jar is left empty. -->
<project name="console" default="console" xmlns:if="ant:if" xmlns:unless="ant:unless">
  <property name="site" location="target/classes/pumphouse/console"/>
  <condition property="npm" value="npm.cmd" else="npm">
    <os family="windows"/>
  </condition>

  <target name="console" depends="build, leave-out"/>

  <target name="inspect">
    <uptodate property="installed" srcfile="package-lock.json" targetfile="node_modules/.package-lock.json"/>
    <uptodate property="built" targetfile="${site}/index.html">
      <srcresources>
        <fileset dir="." includes="src/main/**, package*.json, vite.config.ts, tsconfig.json"/>
        <!-- A folder's own time changes when a file in it is removed. -->
        <dirset dir="src/main"/>
      </srcresources>
    </uptodate>
  </target>

  <target name="find-node" depends="inspect" unless="built">
    <property environment="env"/>
    <available property="has.npm" file="${npm}" filepath="${env.PATH}:${env.Path}"/>
    <exec executable="${npm}" outputproperty="versions" logError="true" if:set="has.npm">
      <arg line="version --json"/>
    </exec>
    <!-- Vite's own range: 20.19 and on, but not 21 to 22.11. -->
    <condition property="has.node">
      <matches string="${versions}"
               pattern='"node": "(20\.(19|[2-9]\d)|22\.(1[2-9]|[2-9]\d)|(2[3-9]|[3-9]\d)\.\d+)\.'/>
    </condition>
  </target>

  <target name="build" depends="find-node" if="has.node">
    <exec executable="${npm}" failonerror="true" unless:set="installed">
      <arg line="ci --include=dev --loglevel=error"/>
    </exec>
    <exec executable="${npm}" failonerror="true">
      <arg line="run build"/>
    </exec>
  </target>

  <target name="leave-out" depends="find-node" unless="built">
    <sequential unless:set="has.node">
      <delete dir="${site}"/>
      <echo level="warning">The web console is left out: building it needs npm and Node.js 20.19, or 22.12 or later.</echo>
    </sequential>
  </target>
</project>
