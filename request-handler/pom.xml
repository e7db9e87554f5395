<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>2.0.0</version>
  </parent>
  <artifactId>symq-request-handler</artifactId>
  <description>Obeys orders: starts, signals and accounts for the processes of one host.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-spool</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-vfs2</artifactId>
      <version>2.10.0</version>
    </dependency>
    <dependency>
      <groupId>com.github.mwiede</groupId>
      <artifactId>jsch</artifactId>
      <version>2.28.8</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.28.0</version>
    </dependency>
    <dependency>
      <!-- The version that commons-compress needs; commons-vfs2 would bring an older one. -->
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.18.0</version>
    </dependency>
    <dependency>
      <!-- A server whose passwords are not the machine's. -->
      <groupId>org.apache.sshd</groupId>
      <artifactId>sshd-sftp</artifactId>
      <version>2.20.1</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <!-- It would stand in for the commons-logging that ships. -->
          <groupId>org.slf4j</groupId>
          <artifactId>jcl-over-slf4j</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <!-- Only so that the shepherd is built before the tests that run it. -->
      <groupId>symq</groupId>
      <artifactId>symq-native</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
