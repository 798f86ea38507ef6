- component: [java]
  since: '11'
  error: 'package javax\.(xml\.(bind|ws|soap)|activation|annotation|jws)[a-z.]* does not exist|(NoClassDefFoundError|ClassNotFoundException): javax[./](xml[./](bind|ws|soap)|activation)'
  reason: Java 11 removes the Java EE modules, JAXB among them.
  fix: Add the API and an implementation as dependencies.
  link: https://openjdk.org/jeps/320
  sample: "Report.java:3: error: package javax.xml.bind does not exist"

- component: [java]
  since: '9'
  error: '(Source|Target) option (1\.)?5 is no longer supported'
  reason: From Java 9, javac cannot compile for Java 5.
  fix: Set the source and target to 8 or later.
  link: https://openjdk.org/jeps/182
  sample: "error: Source option 1.5 is no longer supported. Use 1.6 or later."

- component: [java]
  since: '12'
  error: '(Source|Target) option (1\.)?6 is no longer supported|release version 6 not supported'
  reason: From Java 12, javac cannot compile for Java 6.
  fix: Set the source and target to 8 or later.
  link: https://www.oracle.com/java/technologies/javase/12-relnote-issues.html
  sample: "error: Source option 6 is no longer supported. Use 7 or later."

- component: [java]
  since: '20'
  error: '(Source|Target) option (1\.)?7 is no longer supported|release version 7 not supported'
  reason: From Java 20, javac cannot compile for Java 7.
  fix: Set the source and target to 8 or later.
  link: https://openjdk.org/jeps/182
  sample: "error: Source option 7 is no longer supported. Use 8 or later."

- component: [java]
  since: '9'
  error: 'package (com\.)?sun\.[a-z0-9.]+ is not visible'
  reason: The module system of Java 9 hides the JDK's internal packages from the compiler.
  fix: Use a public interface, or compile with --add-exports.
  link: https://openjdk.org/jeps/260
  sample: "Cert.java:5: error: package sun.security.x509 is not visible"

- component: [java]
  since: '15'
  error: 'Unrecognized VM option ''(UseConcMarkSweepGC|CMS\w+)'
  reason: The CMS collector is gone, and from Java 15 its options stop the JVM.
  fix: Remove the option.
  link: https://openjdk.org/jeps/363
  sample: "Unrecognized VM option 'UseConcMarkSweepGC'"

- component: [java]
  since: '15'
  error: 'Cannot invoke "javax\.script\.ScriptEngine\.|package jdk\.nashorn\S* does not exist|Unable to create javax script engine'
  reason: Java 15 removes Nashorn, so getEngineByName returns null for JavaScript.
  fix: Add the standalone Nashorn or GraalJS to the class path.
  link: https://openjdk.org/jeps/372
  sample: 'java.lang.NullPointerException: Cannot invoke "javax.script.ScriptEngine.eval(String)" because "engine" is null'

- component: [java]
  since: '16'
  error: 'InaccessibleObjectException|module \S+ does not "opens \S+" to'
  reason: From Java 16, reflection on the JDK's internals is rejected by default.
  fix: Update the library, or run with --add-opens.
  link: https://openjdk.org/jeps/396
  sample: "java.lang.reflect.InaccessibleObjectException: Unable to make field private final byte[] java.lang.String.value accessible: module java.base does not \"opens java.lang\" to unnamed module @1b2c3d4e"

- component: [java]
  since: '16'
  error: 'because module (jdk|java)\.\S+ does not export'
  reason: From Java 16, the JDK's internal packages are closed to libraries such as older versions of Lombok.
  fix: Update the library, or run with --add-exports.
  link: https://openjdk.org/jeps/396
  sample: "java.lang.IllegalAccessError: class demo.Processor (in unnamed module @0x1b2c3d4e) cannot access class com.sun.tools.javac.util.Context (in module jdk.compiler) because module jdk.compiler does not export com.sun.tools.javac.util to unnamed module @0x1b2c3d4e"

- component: [java]
  since: '17'
  error: 'Unrecognized VM option ''(Max)?PermSize'
  reason: Java 17 rejects the options for the permanent generation, which earlier versions ignored.
  fix: Remove the option.
  link: https://docs.oracle.com/en/java/javase/17/docs/specs/man/java.html
  sample: "Unrecognized VM option 'MaxPermSize=256m'"

- component: [java]
  since: '18'
  error: 'The Security Manager is deprecated and will be removed in a future release'
  reason: From Java 18, a program may not install a security manager unless the command line allows it.
  fix: Update the tool that installs one, or run with -Djava.security.manager=allow.
  link: https://openjdk.org/jeps/411
  sample: "java.lang.UnsupportedOperationException: The Security Manager is deprecated and will be removed in a future release"

- component: [java]
  since: '21'
  error: 'JCTree\$JCImport does not have member field'
  reason: Java 21 changes compiler internals that Lombok before 1.18.30 relies on.
  fix: Use Lombok 1.18.30 or later.
  link: https://projectlombok.org/changelog
  sample: "java.lang.NoSuchFieldError: Class com.sun.tools.javac.tree.JCTree$JCImport does not have member field 'com.sun.tools.javac.tree.JCTree qualid'"

- component: [java]
  since: '21'
  error: '\[this-escape\] possible ''this'' escape'
  generic: true
  reason: Java 21 adds the this-escape warning, which stops builds that use -Xlint:all with -Werror.
  fix: Correct the constructor, or pass -Xlint:-this-escape.
  link: https://bugs.openjdk.org/browse/JDK-8015831
  sample: "Widget.java:12: warning: [this-escape] possible 'this' escape before subclass is fully initialized\nerror: warnings found and -Werror specified"

- component: [java]
  since: '23'
  error: 'getSubject is (supported only if a security manager is allowed|not supported)'
  reason: From Java 23, Subject.getSubject throws by default.
  fix: Use Subject.current, or update the library that calls it.
  link: https://openjdk.org/jeps/486
  sample: "java.lang.UnsupportedOperationException: getSubject is supported only if a security manager is allowed"

- component: [java]
  since: '24'
  error: '(Setting|Enabling) a Security Manager is not supported'
  reason: Java 24 permanently disables the security manager.
  fix: Remove the code or option that enables it.
  link: https://openjdk.org/jeps/486
  sample: "java.lang.UnsupportedOperationException: Setting a Security Manager is not supported"

- component: [java]
  since: '24'
  error: 'TypeTag :: UNKNOWN'
  reason: Java 24 changes compiler internals that Lombok before 1.18.38 relies on.
  fix: Use Lombok 1.18.38 or later.
  link: https://projectlombok.org/changelog
  sample: "java.lang.ExceptionInInitializerError: com.sun.tools.javac.code.TypeTag :: UNKNOWN"

- component: [java]
  since: '17'
  error: 'Unsupported class file major version 61|Java 17 \(61\) is not supported'
  reason: A tool in the build is too old to read the class files of Java 17.
  fix: Update the tool named in the stack trace (Gradle needs 7.3), or use an earlier Java.
  link: https://docs.gradle.org/current/userguide/compatibility.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nCould not compile settings file 'settings.gradle'.\n> startup failed:\n  General error during semantic analysis: Unsupported class file major version 61"

- component: [java]
  since: '21'
  error: 'Unsupported class file major version 65|Java 21 \(65\) is not supported'
  reason: A tool in the build is too old to read the class files of Java 21.
  fix: Update the tool named in the stack trace (Gradle needs 8.5), or use an earlier Java.
  link: https://docs.gradle.org/current/userguide/compatibility.html
  sample: "java.lang.IllegalArgumentException: Unsupported class file major version 65"

- component: [java]
  since: '25'
  error: 'Unsupported class file major version 69|Java 25 \(69\) is not supported'
  reason: A tool in the build is too old to read the class files of Java 25.
  fix: Update the tool named in the stack trace (Gradle needs 9.1), or use an earlier Java.
  link: https://docs.gradle.org/current/userguide/compatibility.html
  sample: "java.lang.IllegalArgumentException: Java 25 (69) is not supported by the current version of Byte Buddy which officially supports Java 22 (66)"

- component: [java]
  since: '26'
  error: 'Unsupported class file major version 70|Java 26 \(70\) is not supported'
  reason: A tool in the build is too old to read the class files of Java 26.
  fix: Update the tool named in the stack trace (Gradle needs 9.4), or use an earlier Java.
  link: https://docs.gradle.org/current/userguide/compatibility.html
  sample: "java.lang.IllegalArgumentException: Unsupported class file major version 70"

- component: [java]
  since: '11'
  direction: down
  error: '(invalid (target|source) release:|release version) 11\b|\(class file version 55\.0\)|class file has wrong version 55\.0'
  reason: The project or one of its dependencies needs Java 11.
  fix: Build with Java 11 or later.
  link: https://docs.oracle.com/javase/specs/jvms/se21/html/jvms-4.html
  sample: "javac: invalid target release: 11"

- component: [java]
  since: '17'
  direction: down
  error: '(invalid (target|source) release:|release version) 17\b|\(class file version 61\.0\)|class file has wrong version 61\.0|Gradle requires JVM 17'
  reason: The project or one of its dependencies needs Java 17.
  fix: Build with Java 17 or later.
  link: https://docs.oracle.com/javase/specs/jvms/se21/html/jvms-4.html
  sample: "error: release version 17 not supported"

- component: [java]
  since: '21'
  direction: down
  error: '(invalid (target|source) release:|release version) 21\b|\(class file version 65\.0\)|class file has wrong version 65\.0'
  reason: The project or one of its dependencies needs Java 21.
  fix: Build with Java 21 or later.
  link: https://docs.oracle.com/javase/specs/jvms/se21/html/jvms-4.html
  sample: "error: release version 21 not supported"

- component: [java]
  since: '25'
  direction: down
  error: '(invalid (target|source) release:|release version) 25\b|\(class file version 69\.0\)|class file has wrong version 69\.0'
  reason: The project or one of its dependencies needs Java 25.
  fix: Build with Java 25 or later.
  link: https://docs.oracle.com/javase/specs/jvms/se25/html/jvms-4.html
  sample: "error: release version 25 not supported"

- component: [maven]
  since: '3.8.1'
  error: 'maven-default-http-blocker|Blocked mirror for repositories'
  reason: Maven 3.8.1 blocks repositories that use plain HTTP.
  fix: Use the repository's HTTPS URL, or declare a mirror for it.
  link: https://maven.apache.org/docs/3.8.1/release-notes.html
  sample: "[ERROR] Failed to execute goal on project app: Could not resolve dependencies for project org.example:app:jar:1.0: Could not transfer artifact org.example:demo:pom:1.0 from/to maven-default-http-blocker (http://0.0.0.0/): Blocked mirror for repositories"

- component: [gradle]
  since: '7.0'
  error: 'Could not find method (compile|testCompile|runtime|testRuntime)\(\) for arguments'
  reason: Gradle 7 removes the compile and runtime configurations.
  fix: Use implementation, testImplementation and runtimeOnly.
  link: https://docs.gradle.org/current/userguide/upgrading_version_6.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nA problem occurred evaluating root project 'demo'.\n> Could not find method compile() for arguments [org.example:demo:1.0] on object of type org.gradle.api.internal.artifacts.dsl.dependencies.DefaultDependencyHandler."

- component: [gradle]
  since: '7.0'
  error: 'Plugin with id ''maven'' not found'
  reason: Gradle 7 removes the maven plugin.
  fix: Use maven-publish.
  link: https://docs.gradle.org/current/userguide/upgrading_version_6.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nA problem occurred evaluating root project 'demo'.\n> Plugin with id 'maven' not found."

- component: [gradle]
  since: '7.0'
  error: 'Using insecure protocols with repositories, without explicit opt-in'
  reason: Gradle 7 rejects repositories that use plain HTTP.
  fix: Use the repository's HTTPS URL, or set allowInsecureProtocol.
  link: https://docs.gradle.org/current/userguide/upgrading_version_6.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':compileJava'.\n> Could not resolve all dependencies for configuration ':compileClasspath'.\n   > Using insecure protocols with repositories, without explicit opt-in, is unsupported."

- component: [gradle]
  since: '8.0'
  error: 'Could not (set|get) unknown property ''(classifier|archiveName|baseName|destinationDir)'' for task'
  reason: Gradle 8 removes the old properties of archive tasks.
  fix: Use archiveClassifier, archiveFileName, archiveBaseName and destinationDirectory.
  link: https://docs.gradle.org/current/userguide/upgrading_version_7.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nA problem occurred evaluating root project 'demo'.\n> Could not set unknown property 'classifier' for task ':sourcesJar' of type org.gradle.api.tasks.bundling.Jar."

- component: [gradle]
  since: '9.0'
  error: 'Could not find method (jcenter|exec|javaexec)\(\) for arguments'
  reason: Gradle 9 removes jcenter() and the exec methods of Project.
  fix: Use mavenCentral() and ExecOperations.
  link: https://docs.gradle.org/current/userguide/upgrading_major_version_9.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nA problem occurred evaluating root project 'demo'.\n> Could not find method jcenter() for arguments [] on repository container of type org.gradle.api.internal.artifacts.dsl.DefaultRepositoryHandler."

- component: [gradle]
  since: '9.0'
  error: 'Could not (set|get) unknown property ''(convention|sourceCompatibility|targetCompatibility|archivesBaseName|mainClassName)'' for (root )?project'
  reason: Gradle 9 removes conventions and the project properties that they supplied.
  fix: Set the property in the java, base or application block.
  link: https://docs.gradle.org/current/userguide/upgrading_major_version_9.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nA problem occurred evaluating root project 'demo'.\n> Could not set unknown property 'sourceCompatibility' for root project 'demo' of type org.gradle.api.Project."

- component: [gradle]
  since: '9.0'
  error: 'Gradle requires JVM 17 or later to run'
  reason: Gradle 9 runs only on Java 17 or later.
  fix: Run Gradle with Java 17 or later, and select the compiler with a toolchain.
  link: https://docs.gradle.org/current/userguide/upgrading_major_version_9.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nGradle requires JVM 17 or later to run. Your build is currently configured to use JVM 11."

- component: [gradle]
  since: '9.0'
  error: 'Failed to load JUnit Platform'
  reason: Gradle 9 no longer adds the JUnit Platform launcher to the test runtime class path.
  fix: Declare org.junit.platform:junit-platform-launcher as a testRuntimeOnly dependency.
  link: https://docs.gradle.org/current/userguide/upgrading_major_version_9.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':test'.\n> Test process encountered an unexpected problem.\n   > Could not start Gradle Test Executor 1.\n      > Failed to load JUnit Platform."

- component: [gradle]
  since: '9.0'
  error: 'the test task did not discover any tests'
  reason: From Gradle 9, a test task fails if it has test sources but discovers no tests.
  fix: Configure the test framework, for example with useJUnitPlatform(), or set failOnNoDiscoveredTests to false.
  link: https://docs.gradle.org/current/userguide/upgrading_major_version_9.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':test'.\n> There are test sources present and no filters are applied, but the test task did not discover any tests to execute."

- component: [gradle]
  since: '9.0'
  error: '(JvmVendorSpec|NoSuchFieldError:) IBM_SEMERU'
  reason: Gradle 9 removes JvmVendorSpec.IBM_SEMERU, which older versions of the Foojay toolchain resolver use.
  fix: Update the foojay-resolver-convention plugin to 1.0.0 or later.
  link: https://docs.gradle.org/current/userguide/upgrading_major_version_9.html
  sample: "FAILURE: Build failed with an exception.\n\n* What went wrong:\nClass org.gradle.jvm.toolchain.JvmVendorSpec does not have member field 'org.gradle.jvm.toolchain.JvmVendorSpec IBM_SEMERU'"
