<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0"><object type="Machine" allowed_cpuset="0x0000000f">
  <info name="HostName" value="n7.example.org"/>
  <object type="Package">
    <object type="NUMANode" os_index="0" local_memory="4294967296"/>
    <object type="L3Cache">
      <object type="Core"><object type="PU" os_index="0"/><object type="PU" os_index="2"/></object>
      <object type="Core"><object type="PU" os_index="1"/><object type="PU" os_index="3"/></object>
    </object>
    <object type="PCIDev" pci_type="0302 [10de:1eb8] [10de:12a2] a1">
      <object type="OSDev" name="cuda0"><info name="GPUModel" value="Tesla T4"/></object>
    </object>
  </object>
</object></topology>
