The 1999 failure of the Tessary Dam took 47 lives in and around Marlow Ferry, left about 6,000 people without homes and buried farmland in mud.
A commission of engineers concluded that long-term seepage had hollowed out the dam, and that one in good repair would have survived the spring flood.
The owner had been told of the leaks as early as 1994.
Its executives put off the work because lowering the reservoir would reduce electricity sales.
State oversight was weak, with only two inspectors.
Dorian Meckley, who had headed the company, was sentenced to six years in September 2000.
The Dam Safety Act now demands annual inspections, working sirens and fees from dam owners to pay for enforcement.
The bed of the reservoir is to become a park.
