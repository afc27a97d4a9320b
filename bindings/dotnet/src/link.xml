<!-- Tasks are joined through generic methods that are found by name, so Unity's linker must keep them all. -->
<linker>
  <assembly fullname="Gumption" preserve="all" />
</linker>
