<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>symq-app</artifactId>
  <description>The symq command, the daemon and the resident.</description>

  <dependencies>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-qmgr</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-qsub-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-request-handler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tukaani</groupId>
      <artifactId>xz</artifactId>
      <version>1.12</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
    </dependency>
    <dependency>
      <!-- Makes the C programs be built first, also under -pl app -am. -->
      <groupId>symq</groupId>
      <artifactId>symq-native</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The simulation needs continuations, and runs long enough to repay the optimising JIT. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED --add-exports java.base/jdk.internal.vm=ALL-UNNAMED -XX:+UseParallelGC</argLine>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>lay-out</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/src/build/lay-out</executable>
              <classpathScope>runtime</classpathScope>
              <arguments>
                <argument>${project.build.directory}/symq</argument>
                <argument>${java.home}</argument>
                <argument>symq.app.Main</argument>
                <argument>${project.build.directory}/${project.build.finalName}.jar</argument>
                <classpath/>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Classes named *IT run against the layout, which the property symq.home names. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <!-- They mostly wait, and each has its own spool. -->
          <forkCount>2</forkCount>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <environmentVariables>
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
          <systemPropertyVariables>
            <symq.checkout>${maven.multiModuleProjectDirectory}</symq.checkout>
            <symq.home>${project.build.directory}/symq</symq.home>
            <jqwik.database>${project.build.directory}/jqwik-database</jqwik.database>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
