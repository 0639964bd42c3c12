@echo off
rem Runs Pumphouse on Windows, as launch.sh does elsewhere. Honours JAVA_HOME, JAVA_OPTS and PUMPHOUSE_CLASSPATH.
setlocal

for %%i in ("%~dp0..") do set "root=%%~fi"
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"

set "command=%~1"
set "collector=-XX:+UseParallelGC"
set "classes=%root%\lib\*"
if "%command%"=="demo" set "command=serve"
if "%command%"=="serve" set "collector=-XX:+UseG1GC -XX:MaxGCPauseMillis=10 -XX:MaxNewSize=256m -XX:G1PeriodicGCInterval=300000"
rem A run needs the server's jars to call a Lambda.
for %%c in (serve flink run check) do if "%command%"=="%%c" set "classes=%classes%;%root%\lib\server\*"
if defined PUMPHOUSE_CLASSPATH set "classes=%classes%;%PUMPHOUSE_CLASSPATH%"

rem Java refuses to start with two collectors.
set options=x%JAVA_OPTS% %JAVA_TOOL_OPTIONS% %JDK_JAVA_OPTIONS%
set options | findstr /r /c:"-XX:+Use[A-Za-z0-9]*GC" >nul && set "collector="

"%java%" %collector% -XX:InitialRAMPercentage=3 -XX:-UsePerfData -Xshare:auto -Xlog:disable ^
  --enable-native-access=ALL-UNNAMED -Djdk.console=java.base "-Dpumphouse.home=%root%" %JAVA_OPTS% ^
  -cp "%classes%" pumphouse.cli.Main %*
if errorlevel 9009 echo pumphouse: Java 17 or later is needed: install it, or set JAVA_HOME 1>&2
exit /b %errorlevel%
